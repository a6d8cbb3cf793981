-- What format 1 didn't keep of the boards, worked out from its histories. Each step is safe to
-- repeat, and they give the same store in any order.
--
-- In format 1 a ban or a strike destroyed entries, and a result during a ban reached no board.

local contests = require('ratings.contests')
local db = require('storage.db')
local entries = require('leaderboards.entries')
local established = require('leaderboards.established')
local history = require('profiles.history')
local players = require('players.players')
local ratings = require('ratings.ratings')
local results = require('leaderboards.results')

-- A history has no moves, so only its score can show that a run was played: see `was_played`.
local LEAST_SCORE = {bobby = 11, blondes_and_brunettes = 21}

local upgrade = {}

-- The lines of a history that hold this text, decoded.
local function lines_with(id, text)
  local found = {}
  for _, line in ipairs(db.call('LRANGE', history.key(id), 0, -1)) do
    if line:find(text, 1, true) then found[#found + 1] = history.unpacked(line) end
  end
  return found
end

local function exists(id) return db.call('EXISTS', players.key(id)) == 1 end

-- The loser's line tells for both players that a race was contested, since the winner scored no less.
local function count_contest(id, past)
  if past.place == 1 or past.score < LEAST_SCORE[past.game] then return end
  local other = past.opponent.id
  contests.add(id, past.game, past.race, other)
  if exists(other) then
    contests.add(other, past.game, past.race, id)
    established.update(other, past.game)
  end
end

-- A clear that beats all those kept was struck.
local function find_struck_clear(id, past)
  if past.outcome ~= 'cleared' then return end
  local _, best_ms = results.best_clear(id, past.game)
  if not best_ms or past.time_ms < tonumber(best_ms) then
    results.keep_struck(id, past.game, past.race, 'fastest', past.time_ms)
  end
end

function upgrade.history(id)
  if not exists(id) then return end
  for _, past in ipairs(lines_with(id, '"rating_change":')) do
    if past.rating_change then
      contests.set_raced(id, past.game, past.ended_at)
      count_contest(id, past)
      find_struck_clear(id, past)
    end
  end
  local bot = players.public(id).bot
  for _, game in ipairs(ratings.games_of(id)) do
    -- A strike could put a banned player back on this board.
    db.call('ZREM', entries.board_key(game, bot, 'fastest'), id)
    results.update_fastest(id, game)
    local mu = db.words(ratings.get(id, game))[1]
    entries.set(id, game, 'rating', math.floor(1500.5 + (mu - 25) * 40))
    established.update(id, game)
  end
end

-- An attempt that ended and isn't on its day's board is hidden if its player is banned, and else struck.
function upgrade.attempts(game, date)
  local attempts = db.call('HGETALL', 'sd:tried:' .. game .. ':' .. date)
  for i = 1, #attempts, 2 do
    local id, race = attempts[i], attempts[i + 1]
    local past = not entries.get(id, game, 'daily:' .. date) and lines_with(id, '"' .. race .. '"')[1]
    if past then
      local points = string.format('%.0f', past.score * 1e10 - past.time_ms)
      if players.is_banned(id) then
        results.add_daily(id, game, date, points)
      else
        results.keep_struck(id, game, race, date, points)
      end
    end
  end
end

return upgrade
