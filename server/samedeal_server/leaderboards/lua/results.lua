-- Single results, a clear or a daily: putting one on its boards, striking it, and putting it back.
--
-- sd:clears:GAME:PLAYER  zset  race -> time_ms, for the player's best rated clears that aren't struck
-- sd:struck:PLAYER       hash  race -> "GAME fastest TIME_MS", or "GAME DATE POINTS" for a daily

local db = require('storage.db')
local entries = require('leaderboards.entries')

local CLEARS_KEPT = 1000

local results = {}

function results.clears_key(game, id) return 'sd:clears:' .. game .. ':' .. id end
function results.struck_key(id) return 'sd:struck:' .. id end

function results.is_struck(id, race) return db.call('HEXISTS', results.struck_key(id), race) == 1 end

-- The race and the time of the player's best clear, if they have one.
function results.best_clear(id, game)
  return unpack(db.call('ZRANGE', results.clears_key(game, id), 0, 0, 'WITHSCORES'))
end

function results.update_fastest(id, game)
  local _, time_ms = results.best_clear(id, game)
  entries.set(id, game, 'fastest', time_ms and '-' .. time_ms)
end

function results.add_clear(id, game, race, time_ms)
  db.call('ZADD', results.clears_key(game, id), time_ms, race)
  db.call('ZREMRANGEBYRANK', results.clears_key(game, id), CLEARS_KEPT, -1)
  results.update_fastest(id, game)
end

function results.add_daily(id, game, date, points)
  entries.set(id, game, 'daily:' .. date, points)
  entries.add(id, game, 'season:' .. date:sub(1, 7), points)
end

-- `what` is 'fastest' or a daily's date, and `figure` the time or the points.
function results.keep_struck(id, game, race, what, figure)
  db.call('HSET', results.struck_key(id), race, game .. ' ' .. what .. ' ' .. figure)
end

-- The next three return the boards that they have changed, or nil if there is no such result.

function results.strike_clear(id, game, race)
  local time_ms = db.call('ZSCORE', results.clears_key(game, id), race)
  if not time_ms then return nil end
  results.keep_struck(id, game, race, 'fastest', time_ms)
  db.call('ZREM', results.clears_key(game, id), race)
  results.update_fastest(id, game)
  return {'fastest'}
end

local function has_daily_in(id, game, month)
  for day = 1, 31 do
    if entries.get(id, game, string.format('daily:%s-%02d', month, day)) then return true end
  end
  return false
end

function results.strike_daily(id, game, race, date)
  local points, month = entries.get(id, game, 'daily:' .. date), date:sub(1, 7)
  if not points then return nil end
  results.keep_struck(id, game, race, date, points)
  entries.set(id, game, 'daily:' .. date, nil)
  -- A daily can be worth no points, so the season's sum doesn't tell whether any is left.
  if has_daily_in(id, game, month) then
    entries.add(id, game, 'season:' .. month, string.format('%.0f', -points))
  else
    entries.set(id, game, 'season:' .. month, nil)
  end
  return {'daily', 'season'}
end

function results.unstrike(id, race)
  local game, what, figure = unpack(db.words(db.call('HGET', results.struck_key(id), race)))
  if not game then return nil end
  db.call('HDEL', results.struck_key(id), race)
  if what == 'fastest' then
    results.add_clear(id, game, race, figure)
    return {'fastest'}
  end
  results.add_daily(id, game, what, figure)
  return {'daily', 'season'}
end

return results
