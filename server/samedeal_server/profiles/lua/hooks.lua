local db = require('storage.db')
local profiles = require('profiles.profiles')
local upgrade = require('profiles.upgrade')

local RACES_KEPT = 1000

local on = {}

-- `run.history` comes from `history_line` in profiles.py.
function on.run_settled(_, run)
  db.call('LPUSH', profiles.history_key(run.player), run.history)
  db.call('LTRIM', profiles.history_key(run.player), 0, RACES_KEPT - 1)
end

function on.forget_player(id) db.call('DEL', profiles.history_key(id)) end

on.upgrade_history = upgrade.history

function on.upgrade_tried(day) upgrade.attempts(day:match('(.+):(.+)')) end

return on
