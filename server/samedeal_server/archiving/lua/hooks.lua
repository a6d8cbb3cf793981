local clock = require('storage.clock')
local erasures = require('archiving.erasures')
local queue = require('archiving.queue')

local on = {}

function on.run_settled(race) queue.add('race:' .. race.id) end

function on.race_recalled(race) queue.linger('race:' .. race, clock.now) end

function on.event_finished(id) queue.add_event(id) end

function on.player_deleted(id) erasures.add(id) end

return on
