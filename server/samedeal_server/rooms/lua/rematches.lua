-- Rematches. A player's hash has `rematch`: the race of which they have offered one.

local db = require('storage.db')
local hooks = require('storage.hooks')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')
local rooms = require('rooms.rooms')
local seating = require('races.seating')

local rematches = {}

local function notify_players(race)
  for _, id in ipairs(races.players_of(race)) do presence.notify(id) end
end

function rematches.offers(race)
  local offers = {}
  for _, id in ipairs(races.players_of(race)) do
    if db.call('HGET', players.key(id), 'rematch') == race then offers[#offers + 1] = id end
  end
  return offers
end

function rematches.withdraw(id)
  local race = db.call('HGET', players.key(id), 'rematch')
  if not race then return end
  db.call('HDEL', players.key(id), 'rematch')
  notify_players(race)
end

rematches.offer = presence.as_player(function(me, args)
  local race = db.get(races.key(args.race), 'players', 'room', 'ended_at')
  if not db.has_word(race.players, me) then return races.not_yours() end
  if not races.has_flag(args.race, 'rematch') then
    return refusals.new('not_allowed', 'That race had no live opponent: start a new one.')
  end
  if not race.ended_at then return refusals.new('not_allowed', 'The race before is still going.') end
  local refusal = hooks.ask('busy', me)
  if refusal then return refusal end
  if db.call('HGET', players.key(me), 'latest') ~= args.race or rooms.code_of(me) ~= race.room then
    return refusals.new('not_allowed', 'You have started something else since that race.')
  end
  db.call('HSET', players.key(me), 'rematch', args.race)
  notify_players(args.race)
  if race.room then rooms.start_if_all_agree(race.room) end
  return {offers = rematches.offers(args.race)}
end)

rematches.cancel = presence.as_player(function(me, args)
  if not db.has_word(db.call('HGET', races.key(args.race), 'players'), me) then return races.not_yours() end
  if db.call('HGET', players.key(me), 'rematch') == args.race then rematches.withdraw(me) end
  return {offers = rematches.offers(args.race)}
end)

-- A rematch outside a room, of the race `args.after`.
rematches.seat = seating.once(function(args)
  local ids = rematches.offers(args.after)
  if #ids < 2 or #ids < #races.players_of(args.after) then return refusals.stale() end
  return seating.seat(args, ids)
end)

return rematches
