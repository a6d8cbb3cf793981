-- An operator's changes. They run with no node, so they must not call `clock.beat`.

local boards = require('leaderboards.boards')
local db = require('storage.db')
local hooks = require('storage.hooks')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')

local moderation = {}

-- Wraps a change to `args.player`, and returns the player as they are after it.
local function changing_player(change)
  return function(args)
    if db.call('EXISTS', players.key(args.player)) == 0 then return players.unknown() end
    change(args.player, args)
    return players.public(args.player)
  end
end

moderation.rename = changing_player(function(id, args)
  db.call('HDEL', players.key(id), 'name_locked')
  if args.lock then db.call('HSET', players.key(id), 'name_locked', '1') end
  players.rename(id, args.name)
end)

moderation.ban = changing_player(function(id)
  db.call('HSET', players.key(id), 'banned', '1')
  hooks.run('release_player', id)
  presence.notify(id)
  local conn = presence.connection_of(id)
  if conn then presence.disconnect(conn) end
end)

moderation.unban = changing_player(function(id) db.call('HDEL', players.key(id), 'banned') end)

-- One step of taking a player off every board.
function moderation.remove_from_boards(args)
  local cursor, keys = unpack(db.call('SCAN', args.cursor, 'MATCH', 'sd:board:*', 'COUNT', 1000))
  for _, key in ipairs(keys) do db.call('ZREM', key, args.player) end
  return {cursor = cursor}
end

-- Take one player's result in one race off the daily, season and fastest boards.
function moderation.strike(args)
  local id, race = args.player, db.get(races.key(args.race), 'game', 'date', 'players', 'result')
  if not race.game then return races.unknown() end
  if not db.has_word(race.players, id) then
    return refusals.new('not_found', 'That player has no run in that race.')
  end
  if not race.result then return races.unfinished() end
  local bot, struck_from = players.public(id).bot, {}

  if races.has_flag(args.race, 'daily') then
    local day = boards.key(race.game, bot, 'daily:' .. race.date)
    local season = boards.key(race.game, bot, 'season:' .. race.date:sub(1, 7))
    local points = db.call('ZSCORE', day, id)
    if points then
      db.call('ZREM', day, id)
      if tonumber(db.call('ZINCRBY', season, '-' .. points, id)) <= 0 then db.call('ZREM', season, id) end
      struck_from = {'daily', 'season'}
    end
  end
  if db.call('ZREM', boards.clears_key(race.game, id), args.race) == 1 then
    boards.update_fastest(race.game, id, bot)
    struck_from = {'fastest'}
  end
  return {boards = struck_from}
end

return moderation
