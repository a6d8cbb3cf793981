-- The log of what operators did.
--
-- sd:actions  list  an `Action` as JSON for each of the latest, newest first

local clock = require('storage.clock')
local db = require('storage.db')
local players = require('players.players')

local ACTIONS_KEPT = 10000

local actions = {}

-- `args` are the script's: its `operator`, and its `player` and `race` if it has them.
function actions.add(command, args, detail)
  local action = {
    at = clock.now, command = command, operator = args.operator, race = args.race, detail = detail,
    player = args.player and players.public(args.player),
  }
  db.call('LPUSH', 'sd:actions', cjson.encode(action))
  db.call('LTRIM', 'sd:actions', 0, ACTIONS_KEPT - 1)
end

-- The log keeps what was done to a deleted player, but not what they were called.
function actions.remove_name(id)
  for i, stored in ipairs(db.call('LRANGE', 'sd:actions', 0, -1)) do
    local action = stored:find(id, 1, true) and cjson.decode(stored)
    if action and action.player and action.player.id == id then
      action.player = players.public(id)
      if action.command == 'rename' then action.detail = nil end
      db.call('LSET', 'sd:actions', i - 1, cjson.encode(action))
    end
  end
end

function actions.read_all() return {actions = db.call('LRANGE', 'sd:actions', 0, -1)} end

return actions
