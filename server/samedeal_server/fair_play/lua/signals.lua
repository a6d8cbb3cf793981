-- Each player's latest signals, and the results that are judged for pace.
--
-- sd:signals:PLAYER  list  JSON, oldest first; kept for --keep-races-days, or 90, from the latest

local db = require('storage.db')
local players = require('players.players')
local races = require('races.races')

local signals = {}

function signals.key(id) return 'sd:signals:' .. id end

-- Whether any person played in a race, and the earlier attempts from their network.
function signals.read_race(args)
  local race = db.get(races.key(args.race), 'seats', 'earlier')
  if not race.seats then return races.unknown(args.race) end
  for _, seat in ipairs(cjson.decode(race.seats)) do
    if not seat.player.bot then return {has_people = true, earlier = race.earlier} end
  end
  return {}
end

local function has_race(key, race)
  for _, stored in ipairs(db.call('LRANGE', key, 0, -1)) do
    if cjson.decode(stored).race == race then return true end
  end
  return false
end

function signals.keep(args)
  for id, stored in pairs(args.signals) do
    local key = signals.key(id)
    if db.call('EXISTS', players.key(id)) == 1 and not has_race(key, args.race) then
      db.call('RPUSH', key, stored)
      db.call('LTRIM', key, -args.most, -1)
      db.call('EXPIRE', key, args.keep_s)
    end
  end
  return {}
end

local function scan(pattern, cursor, read)
  local next_cursor, keys = unpack(db.call('SCAN', cursor, 'MATCH', pattern, 'COUNT', 1000))
  local found = {}
  for _, key in ipairs(keys) do found[#found + 1] = read(key, key:match('[^:]+$')) end
  return {cursor = next_cursor, found = found}
end

-- One step through the players who have signals.
function signals.read_all(args)
  return scan(signals.key('*'), args.cursor, function(key, id)
    return {player = id, recent = db.call('LRANGE', key, 0, -1)}
  end)
end

-- One step through the results of the races that are in Redis.
function signals.read_results(args)
  return scan(races.key('*'), args.cursor, function(key, id)
    local race = db.get(key, 'game', 'mode', 'ended_at', 'result')
    race.race = id
    return race.result and race or nil
  end)
end

function signals.read_suspect(args)
  local banned = players.is_banned(args.player)
  return {player = players.public(args.player), banned = banned}
end

return signals
