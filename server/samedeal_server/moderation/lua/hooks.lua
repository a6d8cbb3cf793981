local actions = require('moderation.actions')

local on = {}

function on.player_deleted(id) actions.remove_name(id) end

return on
