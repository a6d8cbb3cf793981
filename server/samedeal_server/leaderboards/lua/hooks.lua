local boards = require('leaderboards.boards')
local db = require('storage.db')
local players = require('players.players')
local ratings = require('ratings.ratings')

local CLEARS_KEPT = 10

local on = {}

-- `run.clear_ms` and `run.daily_points` come from `earned` in points.py.
function on.run_settled(race, run)
  local id = run.player
  local player = db.get(players.key(id), 'bot', 'banned')
  if player.banned then return end
  if run.rating then db.call('ZADD', boards.key(race.game, player.bot, 'rating'), run.rating.shown, id) end
  if run.clear_ms then
    db.call('ZADD', boards.clears_key(race.game, id), run.clear_ms, race.id)
    db.call('ZREMRANGEBYRANK', boards.clears_key(race.game, id), CLEARS_KEPT, -1)
    boards.update_fastest(race.game, id, player.bot)
  end
  if run.daily_points then
    for _, board in ipairs({'daily:' .. race.date, 'season:' .. race.date:sub(1, 7)}) do
      local key = boards.key(race.game, player.bot, board)
      db.call('ZINCRBY', key, run.daily_points, id)
      db.call('EXPIRE', key, boards.KEEP_DATED_S)
    end
  end
end

function on.forget_player(id)
  local bot = db.call('HGET', players.key(id), 'bot')
  for _, game in ipairs(ratings.games_of(id)) do
    db.call('ZREM', boards.key(game, bot, 'rating'), id)
    db.call('ZREM', boards.key(game, bot, 'fastest'), id)
    db.call('DEL', boards.clears_key(game, id))
  end
end

return on
