-- Head-to-head records, over all games. Each of the two players keeps their own side.
--
-- sd:rivals:PLAYER  hash  opponent -> "wins losses draws day", the day being that of their latest race

local clock = require('storage.clock')
local db = require('storage.db')

-- Past the first figure, those met longest ago are dropped, many at once so that it is seldom done.
local MOST, AFTER_DROPPING = 1000, 900

local rivals = {}

local function key(id) return 'sd:rivals:' .. id end

-- One race as {wins, losses, draws}.
function rivals.outcome(place, other_place)
  return {place < other_place and 1 or 0, place > other_place and 1 or 0, place == other_place and 1 or 0}
end

function rivals.named(wins, losses, draws)
  return {wins = tonumber(wins or 0), losses = tonumber(losses or 0), draws = tonumber(draws or 0)}
end

local function side(id, other) return rivals.named(unpack(db.words(db.call('HGET', key(id), other)))) end

local function drop_oldest(id)
  local met = {}
  for other, text in pairs(db.as_table(db.call('HGETALL', key(id)))) do
    met[#met + 1] = {id = other, day = tonumber(db.words(text)[4])}
  end
  table.sort(met, function(a, b) return a.day < b.day end)
  for i = 1, #met - AFTER_DROPPING do db.call('HDEL', key(id), met[i].id) end
end

function rivals.add(id, other, outcome, at)
  local was = side(id, other)
  local now = {was.wins + outcome[1], was.losses + outcome[2], was.draws + outcome[3], math.floor(at / clock.DAY_MS)}
  local is_new = db.call('HSET', key(id), other, table.concat(now, ' ')) == 1
  if is_new and db.call('HLEN', key(id)) > MOST then drop_oldest(id) end
end

local function races_in(record) return record.wins + record.losses + record.draws end

-- The record of `id` against `other`, or nil. One side may have dropped what the other still has.
function rivals.between(id, other)
  local own, theirs = side(id, other), side(other, id)
  if races_in(theirs) > races_in(own) then return rivals.named(theirs.losses, theirs.wins, theirs.draws) end
  return races_in(own) > 0 and own or nil
end

function rivals.all(id)
  local found = {}
  for _, other in ipairs(db.call('HKEYS', key(id))) do found[other] = side(id, other) end
  return found
end

function rivals.forget(id)
  for _, other in ipairs(db.call('HKEYS', key(id))) do db.call('HDEL', key(other), id) end
  db.call('DEL', key(id))
end

return rivals
