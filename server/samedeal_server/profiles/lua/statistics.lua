-- A player's sums in each game. They only grow: statistics.py takes struck results out.
--
-- sd:totals:PLAYER  hash  GAME -> "runs clears score_sum"; GAME:players and GAME:house -> "wins losses
--                         draws"; GAME:best -> the points of the best run that can't be struck;
--                         uncounted:RACE for a rated clear that is older than the sums

local calendar = require('profiles.calendar')
local db = require('storage.db')
local graph = require('profiles.graph')
local players = require('players.players')
local ratings = require('ratings.ratings')
local results = require('leaderboards.results')
local rivals = require('profiles.rivals')

local statistics = {}

function statistics.key(id) return 'sd:totals:' .. id end

local function three(id, field)
  local words = db.words(db.call('HGET', statistics.key(id), field))
  return tonumber(words[1] or 0), tonumber(words[2] or 0), tonumber(words[3] or 0)
end

local function add_three(id, field, more)
  local a, b, c = three(id, field)
  db.call('HSET', statistics.key(id), field, string.format('%.0f %.0f %.0f', a + more[1], b + more[2], c + more[3]))
end

-- Count a run once. `race` has game, date (of a daily) and ended_at. `run` has the fields of its
-- standing, `others` (player -> place) and, if it was rated, `races` (rated races by then).
function statistics.add(id, race, run)
  local game, cleared = race.game, run.outcome == 'cleared'
  add_three(id, game, {1, cleared and 1 or 0, run.score})

  local points = string.format('%.0f', run.score * 1e10 - run.time_ms)
  if race.date then
    calendar.add(id, game, race.date, points)
  elseif not (cleared and run.rating) then
    local key, field = statistics.key(id), game .. ':best'
    local best = db.call('HGET', key, field)
    if not best or tonumber(points) > tonumber(best) then db.call('HSET', key, field, points) end
  end
  if run.rating then graph.add(id, game, race.ended_at, run) end

  local best_other, against = math.huge, nil
  for other, place in pairs(run.others) do
    best_other, against = math.min(best_other, place), other:find('^house%-') and ':house' or ':players'
    if db.call('EXISTS', players.key(other)) == 1 then
      rivals.add(id, other, rivals.outcome(run.place, place), race.ended_at)
    end
  end
  if against then add_three(id, game .. against, rivals.outcome(run.place, best_other)) end
end

-- By game: the races of the player's struck clears, and the dates of their struck dailies.
local function struck_of(id)
  local found = {}
  for race, text in pairs(db.as_table(db.call('HGETALL', results.struck_key(id)))) do
    local game, what = unpack(db.words(text))
    found[game] = found[game] or {clears = {}, dates = {}}
    if what == 'fastest' then table.insert(found[game].clears, race) else found[game].dates[what] = true end
  end
  return setmetatable(found, {__index = function() return {clears = {}, dates = {}} end})
end

local function totals(id, game, struck)
  local sums = {best = {}, struck_clears = 0}
  sums.runs, sums.clears, sums.score_sum = three(id, game)
  if sums.runs == 0 then return nil end
  sums.against_players = rivals.named(three(id, game .. ':players'))
  sums.against_house = rivals.named(three(id, game .. ':house'))
  sums.best[1] = db.call('HGET', statistics.key(id), game .. ':best') or nil
  sums.best[#sums.best + 1] = select(2, calendar.best(id, game, struck.dates))
  sums.clear_ms = select(2, results.best_clear(id, game))
  sums.struck_dailies = calendar.points_on(id, game, struck.dates)
  for _, race in ipairs(struck.clears) do
    sums.struck_clears = sums.struck_clears + 1 - db.call('HEXISTS', statistics.key(id), 'uncounted:' .. race)
  end
  return sums
end

-- By game, a `StoredTotals` where the player has a run.
function statistics.totals(id)
  local found, struck = {}, struck_of(id)
  for game in pairs(require('bundle').games) do found[game] = totals(id, game, struck[game]) end
  return found
end

-- A `StoredTrend`.
function statistics.trend(id, game)
  return {ratings = graph.points(id, game), dailies = calendar.days(id, game, struck_of(id)[game].dates)}
end

function statistics.settled(race, run)
  local id, counted = run.player, run.counted
  if not counted or db.call('EXISTS', players.key(id)) == 0 then return end
  counted.races = counted.rating and tonumber(db.words(ratings.get(id, race.game))[3])
  statistics.add(id, race, counted)
  if race.date then calendar.trim(id, race.game, struck_of(id)[race.game].dates) end
end

-- The profile in a player's download has the totals.
function statistics.export(id)
  local data = {head_to_head = rivals.all(id), ratings = {}, dailies = {}}
  for game in pairs(statistics.totals(id)) do
    local trend, points, days = statistics.trend(id, game), {}, {}
    for _, point in ipairs(trend.ratings) do
      points[#points + 1] = {races = tonumber(point[1]), at = tonumber(point[2]), rating = tonumber(point[3])}
    end
    for _, day in ipairs(trend.dailies) do
      local score = math.ceil(day[2] / 1e10)
      days[day[1]] = {score = math.abs(score), time_ms = score * 1e10 - day[2], struck = day[3]}
    end
    data.ratings[game], data.dailies[game] = points[1] and points, next(days) and days
  end
  return data
end

function statistics.forget(id)
  for game in pairs(require('bundle').games) do db.call('DEL', graph.key(id, game), calendar.key(id, game)) end
  rivals.forget(id)
  db.call('DEL', statistics.key(id))
end

return statistics
