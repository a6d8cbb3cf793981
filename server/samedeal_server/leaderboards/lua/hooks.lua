local db = require('storage.db')
local entries = require('leaderboards.entries')
local established = require('leaderboards.established')
local following = require('leaderboards.following')
local ratings = require('ratings.ratings')
local results = require('leaderboards.results')

local on = {}

on.sweep = established.remove_lapsed

-- `run.clear_ms` and `run.daily_points` come from `earned` in points.py.
function on.run_settled(race, run)
  local id = run.player
  if run.rating then
    entries.set(id, race.game, 'rating', run.rating.shown)
    established.update(id, race.game)
  end
  if run.clear_ms then results.add_clear(id, race.game, race.id, run.clear_ms) end
  if run.daily_points then results.add_daily(id, race.game, race.date, run.daily_points) end
end

function on.export_player(id, data)
  data.following = following.of(id)[1] and following.read_all({me = id}).players
  for _, game in ipairs(ratings.games_of(id)) do
    for race, time_ms in pairs(db.as_table(db.call('ZRANGE', results.clears_key(game, id), 0, -1, 'WITHSCORES'))) do
      data.rated_clears = data.rated_clears or {}
      table.insert(data.rated_clears, {game = game, race = race, time_ms = tonumber(time_ms)})
    end
  end
end

function on.forget_player(id)
  for _, game in ipairs(ratings.games_of(id)) do
    established.remove(id, game)
    entries.set(id, game, 'rating', nil)
    entries.set(id, game, 'fastest', nil)
    db.call('DEL', results.clears_key(game, id))
  end
  db.call('DEL', entries.hidden_key(id), results.struck_key(id), following.key(id))
end

on.erase_following = following.drop

return on
