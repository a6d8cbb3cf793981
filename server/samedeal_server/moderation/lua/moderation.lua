-- An operator's changes. They run with no node, so they must not call `clock.beat`. One that finds
-- its work done changes nothing, and isn't logged again.
--
-- `args.dates` are the consecutive days whose boards may still be kept.

local actions = require('moderation.actions')
local daily = require('daily.daily')
local db = require('storage.db')
local entries = require('leaderboards.entries')
local hooks = require('storage.hooks')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')
local results = require('leaderboards.results')

local moderation = {}

-- Wraps a change to `args.player`. The change returns a refusal, or the fields of a `Change`.
local function changing_player(change)
  return function(args)
    if db.call('EXISTS', players.key(args.player)) == 0 then return players.unknown() end
    local reply = change(args.player, args)
    if not reply.refused then reply.player = players.public(args.player) end
    return reply
  end
end

moderation.rename = changing_player(function(id, args)
  local was = db.get(players.key(id), 'name', 'name_locked')
  if was.name == args.name and (was.name_locked ~= nil) == args.lock then return {changed = false} end
  actions.add('rename', args, 'to ' .. args.name .. (args.lock and ', locked' or ', not locked'))
  db.call('HDEL', players.key(id), 'name_locked')
  if args.lock then db.call('HSET', players.key(id), 'name_locked', '1') end
  players.rename(id, args.name)
  races.rename_in_unsettled(id)
  presence.notify(id)
  return {changed = true}
end)

moderation.ban = changing_player(function(id, args)
  if db.call('HSETNX', players.key(id), 'banned', '1') == 0 then return {changed = false} end
  entries.hide(id, args.dates)
  actions.add('ban', args)
  hooks.run('release_player', id)
  presence.shut_out(id)
  return {changed = true}
end)

moderation.unban = changing_player(function(id, args)
  if db.call('HDEL', players.key(id), 'banned') == 0 then return {changed = false} end
  entries.restore(id, args.dates)
  actions.add('unban', args)
  return {changed = true}
end)

-- A result outlasts its race, so the race is looked for among the player's clears and attempts.
local function strike_result(id, race, games, dates)
  for game in pairs(games) do
    local boards = results.strike_clear(id, game, race)
    if boards then return boards end
    for _, date in ipairs(dates) do
      if daily.attempt_of(id, game, date) == race then return results.strike_daily(id, game, race, date) end
    end
  end
end

moderation.strike = changing_player(function(id, args)
  if results.is_struck(id, args.race) then return {changed = false} end
  local race = db.get(races.key(args.race), 'game', 'date', 'players', 'result')
  local boards
  if not race.game then
    boards = strike_result(id, args.race, require('bundle').games, args.dates)
    if not boards then return races.not_found(args.race, 'That player has no result with that id on a board.') end
  elseif not db.has_word(race.players, id) then
    return refusals.new('not_found', 'That player has no run in that race.')
  elseif not race.result then
    return races.unfinished()
  else
    boards = strike_result(id, args.race, {[race.game] = true}, {race.date})
  end
  if boards then actions.add('strike', args, 'from ' .. table.concat(boards, ' and ')) end
  return {changed = boards ~= nil, boards = boards}
end)

moderation.unstrike = changing_player(function(id, args)
  local boards = results.unstrike(id, args.race)
  if boards then actions.add('unstrike', args, 'to ' .. table.concat(boards, ' and ')) end
  return {changed = boards ~= nil, boards = boards}
end)

return moderation
