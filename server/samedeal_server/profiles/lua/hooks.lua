local db = require('storage.db')
local profiles = require('profiles.profiles')
local recount = require('profiles.recount')
local statistics = require('profiles.statistics')
local upgrade = require('profiles.upgrade')

local RACES_KEPT = 1000

local on = {}

-- `run.history` comes from `history_line` in profiles.py, and `run.counted` from statistics.py.
function on.run_settled(race, run)
  statistics.settled(race, run)
  db.call('LPUSH', profiles.history_key(run.player), run.history)
  db.call('LTRIM', profiles.history_key(run.player), 0, RACES_KEPT - 1)
end

function on.forget_player(id)
  db.call('DEL', profiles.history_key(id))
  statistics.forget(id)
end

function on.export_player(id, data) data.statistics = statistics.export(id) end

function on.upgrade_history(id)
  recount.from_history(id, db.call('LRANGE', profiles.history_key(id), 0, -1))
  upgrade.history(id)
end

function on.upgrade_tried(day) upgrade.attempts(day:match('(.+):(.+)')) end

return on
