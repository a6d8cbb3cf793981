local deleting = require('accounts.deleting')
local devices = require('accounts.devices')
local recovery = require('accounts.recovery')

local on = {}

function on.player_connected(id) devices.mark_seen(id) end

function on.due_erase(id) deleting.erase_when_settled(id) end

-- An idle guest may have an operator's link.
function on.forget_player(id) recovery.set_link(id, nil) end

return on
