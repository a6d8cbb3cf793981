-- Deleted players who are yet to be erased from the records. See eraser.py.
--
-- sd:erasures  zset  player -> when a node may take them

local clock = require('storage.clock')
local db = require('storage.db')
local races = require('races.races')

local KEY, HOLD_MS, MOST = 'sd:erasures', 30000, 100

local erasures = {}

function erasures.add(id) db.call('ZADD', KEY, clock.now, id) end

function erasures.take()
  local ids = db.call('ZRANGEBYSCORE', KEY, '-inf', clock.now, 'LIMIT', 0, MOST)
  for _, id in ipairs(ids) do db.call('ZADD', KEY, clock.now + HOLD_MS, id) end
  return {players = ids}
end

-- One step through the races in Redis that have a run or a ghost of any of `args.players`.
function erasures.read_races(args)
  local wanted, found = {}, {}
  for _, id in ipairs(args.players) do wanted[id], wanted['ghost-' .. id] = id, id end
  local cursor, keys = races.scan(args.cursor)
  for _, key in ipairs(keys) do
    local race = db.get(key, 'result', 'seats', 'ghost')
    for id in (race.result or (race.seats or '') .. (race.ghost or '')):gmatch('"id":"([^"]+)"') do
      if wanted[id] then found[#found + 1] = {race = key:match('[^:]+$'), player = wanted[id]} end
    end
  end
  return {cursor = cursor, found = found}
end

function erasures.read_race(args) return db.as_table(db.call('HGETALL', races.key(args.race))) end

-- Unless another erasure has changed the race since it was read.
function erasures.rewrite(args)
  if db.call('HGET', races.key(args.race), 'result') == args.was then db.put(races.key(args.race), args.fields) end
  return {}
end

function erasures.finish(args)
  for _, id in ipairs(args.players) do db.call('ZREM', KEY, id) end
  return {}
end

return erasures
