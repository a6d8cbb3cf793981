-- Each player's latest races. They stay in Redis when their records have left, so a line is small.
--
-- sd:history:PLAYER  list  newest first, a `PastRace` for each race: the values of `FIELDS` and of
--                          `OPPONENT` as a JSON array, and then any other fields as an object

local db = require('storage.db')
local players = require('players.players')

local RACES_KEPT = 1000
local FIELDS = {
  'race', 'game', 'mode', 'ended_at', 'players', 'place', 'score', 'time_ms', 'outcome', 'lag_ms', 'rating',
  'rating_change', 'provisional',
}
local OPPONENT = {'id', 'bot', 'ghost'}

local history = {}

function history.key(id) return 'sd:history:' .. id end

-- The only opponent that has no player to ask for its name.
local function is_house(opponent) return opponent.id and opponent.id:find('^house%-') end

local function packed(past)
  local values, opponent = {}, type(past.opponent) == 'table' and past.opponent or {}
  for i, name in ipairs(FIELDS) do values[i], past[name] = past[name] == nil and cjson.null or past[name], nil end
  for i, name in ipairs(OPPONENT) do values[#FIELDS + i] = opponent[name] == nil and cjson.null or opponent[name] end
  past.opponent = is_house(opponent) and {name = opponent.name} or nil
  values[#values + 1] = next(past) and past or nil
  while values[#values] == cjson.null do values[#values] = nil end
  return cjson.encode(values)
end

local function named(names, values, offset, fields)
  for i, name in ipairs(names) do
    if values[offset + i] ~= cjson.null then fields[name] = values[offset + i] end
  end
  return fields
end

-- A line as a `PastRace`, with no name for its opponent. Format 1 stored it as that object.
function history.unpacked(line)
  local values = cjson.decode(line)
  if values.race then return values end
  local past = named(FIELDS, values, 0, values[#FIELDS + #OPPONENT + 1] or {})
  local opponent = named(OPPONENT, values, #FIELDS, past.opponent or {})
  past.opponent = opponent.id and opponent
  return past
end

local function with_opponent_as_now(past)
  local opponent = past.opponent
  if type(opponent) == 'table' and not is_house(opponent) then
    -- The ghost of a run has its player's id after this prefix.
    local prefix = opponent.id:match('^ghost%-') or ''
    local id = opponent.id:sub(#prefix + 1)
    local now = players.public(id)
    opponent.name, opponent.handle = now.name, now.handle
    -- As in the race's record, so that clients show neither a guest's code nor a link to nobody.
    if db.call('EXISTS', players.key(id)) == 0 then opponent.id = prefix .. 'deleted-1' end
  end
  return past
end

-- `json` is a `PastRace`.
function history.add(id, json)
  db.call('LPUSH', history.key(id), packed(cjson.decode(json)))
  db.call('LTRIM', history.key(id), 0, RACES_KEPT - 1)
end

function history.length(id) return db.call('LLEN', history.key(id)) end

-- The `PastRace`s from `first` to `last`, counted from 0 at the newest.
function history.page(id, first, last)
  local page = {}
  for i, line in ipairs(db.call('LRANGE', history.key(id), tostring(first), tostring(last))) do
    page[i] = with_opponent_as_now(history.unpacked(line))
  end
  return page
end

-- False for a history of format 1.
function history.is_compact(id) return (db.call('LINDEX', history.key(id), 0) or '['):sub(1, 1) == '[' end

function history.compact(id)
  local lines = db.call('LRANGE', history.key(id), 0, -1)
  for i, line in ipairs(lines) do lines[i] = packed(cjson.decode(line)) end
  db.call('DEL', history.key(id))
  db.call('RPUSH', history.key(id), unpack(lines))
end

return history
