-- The statistics of a player from format 1, which kept none, counted from their history.

local db = require('storage.db')
local players = require('players.players')
local races = require('races.races')
local ratings = require('ratings.ratings')
local results = require('leaderboards.results')
local statistics = require('profiles.statistics')

local recount = {}

local function has_flag(past, flag) return db.has_word(require('bundle').modes[past.mode], flag) end

-- A line names only the best placed opponent, so the race is better where it is still kept.
local function places_of_others(id, past, result)
  local places = {}
  if result then
    for _, standing in ipairs(cjson.decode(result).standings) do places[standing.player.id] = standing.place end
    places[id] = nil
  elseif past.opponent then
    -- A winner who never raised their score can only have tied.
    places[past.opponent.id] = (past.place > 1 or past.time_ms == 0) and 1 or 2
  end
  return places
end

-- Redis's Lua has no calendar.
local function date_of(ms)
  local day, year, month = math.floor(ms / 86400000), 1970, 1
  local function leap() return year % 4 == 0 and 1 or 0 end
  while day >= 365 + leap() do day, year = day - 365 - leap(), year + 1 end
  local lengths = {31, 28 + leap(), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
  while day >= lengths[month] do day, month = day - lengths[month], month + 1 end
  return string.format('%04d-%02d-%02d', year, month, day + 1)
end

-- A line has no date, and an attempt may have ended on the day after it began.
local function daily_date(id, past)
  for _, ms in ipairs({past.ended_at, past.ended_at - 86400000}) do
    local date = date_of(ms)
    if db.call('HGET', 'sd:tried:' .. past.game .. ':' .. date, id) == past.race then return date end
  end
  return date_of(past.ended_at)
end

-- The history's lines, oldest first, each rated one with `races`: the rated races by then.
local function numbered(id, lines)
  local oldest_first, left = {}, {}
  for i, line in ipairs(lines) do
    local past = cjson.decode(line)
    if past.rating then
      past.races = left[past.game] or tonumber(db.words(ratings.get(id, past.game))[3] or #lines)
      left[past.game] = past.races - 1
    end
    oldest_first[#lines + 1 - i] = past
  end
  return oldest_first
end

-- `lines` are as format 1 stored them. A player who has sums has been counted already.
function recount.from_history(id, lines)
  if db.call('EXISTS', players.key(id)) == 0 or db.call('EXISTS', statistics.key(id)) == 1 then return end
  local seen = {}
  for _, past in ipairs(numbered(id, lines)) do
    local race = db.get(races.key(past.race), 'result', 'chosen_seed')
    if has_flag(past, 'counted') and not race.chosen_seed and not seen[past.race] then
      past.others, past.date = places_of_others(id, past, race.result), has_flag(past, 'daily') and daily_date(id, past)
      statistics.add(id, past, past)
    end
    seen[past.race] = true
  end
  for _, game in ipairs(ratings.games_of(id)) do
    for _, race in ipairs(db.call('ZRANGE', results.clears_key(game, id), 0, -1)) do
      if not seen[race] then db.call('HSET', statistics.key(id), 'uncounted:' .. race, '1') end
    end
  end
end

return recount
