-- Rematches. A player's hash has `rematch`, the race of which they have offered one, or `declined`,
-- the race of which they want none. In a room, to offer one is to be `ready`.

local attendance = require('rooms.attendance')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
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

local function room_of(race) return db.call('HGET', races.key(race), 'room') or nil end

function rematches.offers(race)
  local offers, code = {}, room_of(race)
  for _, id in ipairs(races.players_of(race)) do
    local player = db.get(players.key(id), 'rematch', 'room', 'ready')
    if player.rematch == race or (player.ready and player.room == code) then offers[#offers + 1] = id end
  end
  return offers
end

-- `ready` is whether the player is ready for the next race in the room `code`.
local function answer_of(id, race, code, ready)
  local player, where = db.get(players.key(id), 'latest', 'room', 'rematch', 'declined'), attendance.of(id)
  if player.declined == race then return 'declined' end
  if player.room ~= code or not code and (player.latest ~= race or where == 'gone') then return 'left' end
  if where ~= 'here' then return 'away' end
  return (player.rematch == race or ready) and 'wants' or 'undecided'
end

-- A `RematchState`. A room's rematch is also the business of those who weren't in the race.
function rematches.state(race)
  local found, ids = db.get(races.key(race), 'game', 'room', 'players'), races.players_of(race)
  local offers, answers, ready = rematches.offers(race), {}, {}
  for _, member in ipairs(found.room and attendance.read(found.room).members or {}) do
    ready[member.id] = member.ready
    if not db.has_word(found.players, member.id) then ids[#ids + 1] = member.id end
  end
  for i, id in ipairs(ids) do
    answers[i] = {player = players.public(id), answer = answer_of(id, race, found.room, ready[id])}
  end
  local agreed = not found.room and #offers == #ids
  return {race = race, game = found.game, offers = offers, answers = answers, agreed = agreed}
end

-- Whether the race is over, and of a kind that can have a rematch.
function rematches.may_follow(race)
  local flags, ended_at = unpack(db.call('HMGET', races.key(race), 'flags', 'ended_at'))
  return ended_at and db.has_word(flags, 'rematch')
end

function rematches.read_state(args) return rematches.may_follow(args.race) and rematches.state(args.race) or {} end

-- The player's latest race, if someone offers a rematch of it.
function rematches.offered_to(id)
  local race = db.call('HGET', players.key(id), 'latest')
  return race and #rematches.offers(race) > 0 and race
end

-- Have those who may be waiting for this player look again.
function rematches.notify_about(id)
  local code, race = rooms.code_of(id), rematches.offered_to(id)
  if code then rooms.notify(code) end
  if race then notify_players(race) end
end

-- The player is no longer there for a rematch, and so offers none.
function rematches.turn_away(id)
  rematches.notify_about(id)
  db.call('HDEL', players.key(id), 'rematch', 'ready')
end

function rematches.set_ready(code, id, ready)
  rooms.notify(code)
  db.call('HDEL', players.key(id), 'ready', 'declined')
  if ready then
    db.put(players.key(id), {ready = true})
  elseif db.call('HEXISTS', rooms.key(code), 'latest') == 1 then
    db.call('HDEL', players.key(id), 'waiting')
  end
end

-- Wraps a change to the caller's answer for `args.race`. It returns nothing, or a refusal.
local function answering(change)
  return presence.as_player(function(me, args)
    if not db.has_word(db.call('HGET', races.key(args.race), 'players'), me) then return races.not_yours(args.race) end
    local refusal = change(me, args.race, room_of(args.race))
    if refusal then return refusal end
    notify_players(args.race)
    return rematches.state(args.race)
  end)
end

local function why_no_rematch(me, race, code)
  if not races.has_flag(race, 'rematch') then
    return refusals.new('not_allowed', 'That race had no live opponent: start a new one.')
  end
  if db.call('HEXISTS', races.key(race), 'ended_at') == 0 then
    return refusals.new('not_allowed', 'The race before is still going.')
  end
  local refusal = presence.why_busy(me)
  if refusal then return refusal end
  if code and rooms.code_of(me) ~= code then
    return refusals.new('not_allowed', "You are no longer in that race's room.")
  end
  if db.call('HGET', players.key(me), 'latest') ~= race or rooms.code_of(me) ~= code then
    return refusals.new('not_allowed', 'You have started something else since that race.')
  end
end

rematches.offer = answering(function(me, race, code)
  local refusal = why_no_rematch(me, race, code)
  if refusal then return refusal end
  if code then return rematches.set_ready(code, me, true) end
  db.call('HDEL', players.key(me), 'declined')
  db.put(players.key(me), {rematch = race})
  -- Nothing held a player who dropped before the offer, so nothing would find them gone.
  for _, id in ipairs(races.players_of(race)) do
    if answer_of(id, race) == 'away' then deadlines.set_in_service_time('gone', id, presence.GONE_MS) end
  end
end)

local function cancel(me, race, code)
  local player = db.get(players.key(me), 'latest', 'room', 'ready')
  if player.latest ~= race then return end
  db.call('HDEL', players.key(me), 'rematch')
  if player.ready and player.room == code then rematches.set_ready(code, me, false) end
end

rematches.cancel = answering(cancel)

rematches.decline = answering(function(me, race, code)
  cancel(me, race, code)
  if db.call('HGET', players.key(me), 'latest') == race then db.put(players.key(me), {declined = race}) end
end)

-- A rematch outside a room, of the race `args.after`.
rematches.seat = seating.once(function(args)
  local ids = rematches.offers(args.after)
  if #ids < 2 or #ids < #races.players_of(args.after) then return refusals.stale() end
  return seating.seat(args, ids)
end)

return rematches
