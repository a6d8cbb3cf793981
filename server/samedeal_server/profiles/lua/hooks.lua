local db = require('storage.db')
local history = require('profiles.history')
local recount = require('profiles.recount')
local statistics = require('profiles.statistics')
local upgrade = require('profiles.upgrade')

local on = {}

-- `run.history` comes from `history_line` in profiles.py, and `run.counted` from statistics.py.
function on.run_settled(race, run)
  statistics.settled(race, run)
  history.add(run.player, run.history)
end

function on.forget_player(id)
  db.call('DEL', history.key(id))
  statistics.forget(id)
end

function on.export_player(id, data) data.statistics = statistics.export(id) end

function on.upgrade_history(id)
  if history.is_compact(id) then return end
  recount.from_history(id, db.call('LRANGE', history.key(id), 0, -1))
  upgrade.history(id)
  history.compact(id)
end

function on.upgrade_tried(day) upgrade.attempts(day:match('(.+):(.+)')) end

return on
