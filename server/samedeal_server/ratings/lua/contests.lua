-- Whom a player has met in rated races: what stakes.py weighs a race by.
--
-- A player's hash has, for each game, `raced:GAME` (when their latest rated race ended),
-- `contested:GAME` (their first contested races) and `opponents:GAME` (the first whom they met in one).
--
-- sd:met:GAME:PLAYER:PLAYER  string  when the latest rated races of these two ended

local clock = require('storage.clock')
local db = require('storage.db')
local players = require('players.players')

-- As many as stakes.py tells apart.
local MEETINGS_KEPT = 5

-- What makes a player established. stakes.py has the first figure too.
local contests = {RACES = 10, OPPONENTS = 5}

local function met_key(game, id, other)
  return 'sd:met:' .. game .. ':' .. (id < other and id .. ':' .. other or other .. ':' .. id)
end

function contests.met_at(game, id, other) return db.words(db.call('GET', met_key(game, id, other))) end

function contests.add_meeting(game, id, other, at)
  local times = contests.met_at(game, id, other)
  table.insert(times, 1, at)
  local kept = table.concat(times, ' ', 1, math.min(#times, MEETINGS_KEPT))
  db.call('SET', met_key(game, id, other), kept, 'PX', clock.DAY_MS)
end

function contests.of(id, game)
  local raced_at, races, opponents =
    unpack(db.call('HMGET', players.key(id), 'raced:' .. game, 'contested:' .. game, 'opponents:' .. game))
  return {raced_at = tonumber(raced_at) or 0, races = #db.words(races), opponents = #db.words(opponents)}
end

function contests.set_raced(id, game, at)
  if tonumber(at) > contests.of(id, game).raced_at then db.put(players.key(id), {['raced:' .. game] = at}) end
end

local function add_word(id, field, word, most)
  local text = db.call('HGET', players.key(id), field)
  if #db.words(text) < most and not db.has_word(text, word) then
    db.call('HSET', players.key(id), field, text and text .. ' ' .. word or word)
  end
end

-- Count a contested race for the player. To count it again changes nothing.
function contests.add(id, game, race, opponent)
  add_word(id, 'contested:' .. game, race, contests.RACES)
  add_word(id, 'opponents:' .. game, opponent, contests.OPPONENTS)
end

return contests
