-- A player's results in one game's dailies. `struck` is the set of the dates of those struck.
--
-- sd:calendar:GAME:PLAYER  zset  date -> points, as on that day's board

local db = require('storage.db')

-- As long as the boards last, so every result that can still be struck is here.
local DAYS_KEPT = 732

local calendar = {}

function calendar.key(id, game) return 'sd:calendar:' .. game .. ':' .. id end

function calendar.add(id, game, date, points) db.call('ZADD', calendar.key(id, game), points, date) end

-- The date and the points of the best result that stands, if any does.
function calendar.best(id, game, struck)
  for rank = 0, math.huge do
    local date, points = unpack(db.call('ZRANGE', calendar.key(id, game), rank, rank, 'REV', 'WITHSCORES'))
    if not date or not struck[date] then return date, points end
  end
end

function calendar.points_on(id, game, dates)
  local found = {}
  for date in pairs(dates) do found[#found + 1] = db.call('ZSCORE', calendar.key(id, game), date) or nil end
  return found
end

-- Each result as {date, points, whether it is struck}.
function calendar.days(id, game, struck)
  local found = {}
  for date, points in pairs(db.as_table(db.call('ZRANGE', calendar.key(id, game), 0, -1, 'WITHSCORES'))) do
    found[#found + 1] = {date, points, struck[date] or false}
  end
  return found
end

-- Drop the oldest results, but for those that the totals need: the best and the struck.
function calendar.trim(id, game, struck)
  local key = calendar.key(id, game)
  if db.call('ZCARD', key) <= DAYS_KEPT then return end
  local dates, best = db.call('ZRANGE', key, 0, -1), calendar.best(id, game, struck)
  table.sort(dates)
  for i = 1, #dates - DAYS_KEPT do
    if dates[i] ~= best and not struck[dates[i]] then db.call('ZREM', key, dates[i]) end
  end
end

return calendar
