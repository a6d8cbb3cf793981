local boards = require('leaderboards.boards')
local daily = require('daily.daily')
local db = require('storage.db')
local races = require('races.races')

local on = {}

-- The race's game, date, day and streak if it is an attempt at a daily, and otherwise nil.
local function attempt(race)
  if races.has_flag(race, 'daily') then return db.get(races.key(race), 'game', 'date', 'day', 'streak') end
end

function on.why_sealed(race)
  local found = attempt(race)
  return found and daily.why_sealed(found.game, found.date, found.day)
end

function on.race_ended(race)
  local found = attempt(race)
  if found then db.call('HINCRBY', daily.key(found.game, found.date), 'running', -1) end
end

function on.race_voided(race)
  local found = attempt(race)
  if found then daily.give_back(races.players_of(race)[1], found.game, found.date) end
end

function on.describe_result(race, state)
  local found = attempt(race)
  if not found then return end
  local player = cjson.decode(state.seats)[1].player
  local key = boards.key(found.game, player.bot, 'daily:' .. found.date)
  local points = db.call('ZSCORE', key, player.id)
  state.daily = {
    date = found.date,
    rank = points and boards.rank_of(key, points) or cjson.null,
    total = db.call('ZCARD', key),
    streak = tonumber(found.streak),
  }
end

function on.race_on_board(game, board, id)
  local date = board:match('^daily:(.+)')
  return date and daily.attempt_of(id, game, date)
end

return on
