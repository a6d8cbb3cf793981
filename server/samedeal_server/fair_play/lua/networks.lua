-- Which attempts at a daily came from one network. See networks.py.
--
-- sd:network_key:DAY         string  what that day's addresses are hashed with, until the day ends
-- sd:network:GAME:DAY:HASH   list    the latest attempts from a network, until the day ends
--
-- An attempt is {race, player}. Its race's hash has as `earlier` the latest others from its network
-- that were started before it ended.

local clock = require('storage.clock')
local db = require('storage.db')
local races = require('races.races')

local KEPT = 3

local networks = {}

local function ms_left_of(day) return math.max((day + 1) * clock.DAY_MS - clock.now, 1) end

-- The day's key. The first one offered is kept.
function networks.agree_key(args)
  local key = 'sd:network_key:' .. args.day
  db.call('SET', key, args.key, 'NX', 'PX', ms_left_of(args.day))
  return {key = db.call('GET', key) or args.key}
end

local function add_earlier(race, attempt)
  local earlier = cjson.decode(db.call('HGET', races.key(race), 'earlier') or '[]')
  table.insert(earlier, attempt)
  if #earlier > KEPT then table.remove(earlier, 1) end
  db.call('HSET', races.key(race), 'earlier', cjson.encode(earlier))
end

function networks.add_attempt(attempt, game, day, network)
  local key = 'sd:network:' .. game .. ':' .. day .. ':' .. network
  for _, stored in ipairs(db.call('LRANGE', key, 0, -1)) do
    local other = cjson.decode(stored)
    add_earlier(attempt.race, other)
    -- A run that is left open can wait for a later one to show the cards.
    local race = db.get(races.key(other.race), 'game', 'ended_at')
    if race.game and not race.ended_at then add_earlier(other.race, attempt) end
  end
  db.call('RPUSH', key, cjson.encode(attempt))
  db.call('LTRIM', key, -KEPT, -1)
  db.call('PEXPIRE', key, ms_left_of(day))
end

return networks
