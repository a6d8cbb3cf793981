-- What any player may ask of a room, and seating its races.

local allowance = require('races.allowance')
local attendance = require('rooms.attendance')
local db = require('storage.db')
local hooks = require('storage.hooks')
local players = require('players.players')
local presence = require('players.presence')
local refusals = require('storage.refusals')
local rematches = require('rooms.rematches')
local rooms = require('rooms.rooms')
local seating = require('races.seating')
local state = require('rooms.state')

local requests = {}

-- A practice goes on beside a seat that yields, until the room's race starts.
local function make_way(id, yields)
  if yields then rematches.turn_away(id) else hooks.run('release_player', id) end
end

requests.create = presence.as_player(function(me, args)
  if rooms.code_of(me) == args.code then return state.of(args.code) end
  if db.call('EXISTS', rooms.key(args.code)) == 1 then return refusals.stale() end
  local refusal = presence.why_busy(me)
  if refusal then return refusal end
  make_way(me, args.yields)
  db.put(rooms.key(args.code), args.room)
  rooms.add(args.code, me, args.yields)
  return state.of(args.code)
end)

requests.join = presence.as_player(function(me, args)
  local code = args.code
  local room = db.get(rooms.key(code), 'game', 'members', 'barred', 'seats', 'live')
  if not room.seats then return state.no_room() end
  if db.has_word(room.members, me) then return state.of(code) end
  if not require('bundle').games[room.game] then
    return refusals.new('unavailable', "This node doesn't have that room's game yet: connect again.")
  end
  if db.has_word(room.barred, me) then return refusals.new('not_allowed', 'The host has closed this room to you.') end
  local replaced = rooms.free_seats(code) == 0 and attendance.member_to_replace(attendance.read(code))
  if replaced == nil then return refusals.new('room_full', 'All ' .. room.seats .. ' seats in that room are taken.') end
  local refusal = presence.why_busy(me)
  if refusal then return refusal end

  make_way(me, args.yields)
  if replaced then rooms.remove(replaced) end
  rooms.add(code, me, args.yields)
  if rooms.free_seats(code) == 0 and not room.live then db.put(rooms.key(code), {filled = true}) end
  return state.of(code)
end)

requests.leave = presence.as_player(function(me)
  if rooms.code_of(me) then rematches.turn_away(me) end
  rooms.remove(me)
  return {}
end)

requests.set_ready = presence.as_player(function(me, args)
  local code = rooms.code_of(me)
  if not code then return state.not_in_a_room() end
  local refusal = args.ready and allowance.why_not(me)
  if refusal then return refusal end
  rematches.set_ready(code, me, args.ready)
  return state.of(code)
end)

-- The room's next race, planned after the race `args.after` and so many `args.changes`.
requests.seat = seating.once(function(args)
  local key, room = rooms.key(args.code), attendance.read(args.code)
  local racers = attendance.racers(room)
  if not racers or room.latest ~= args.after or tonumber(room.changes or 0) ~= args.changes then
    return refusals.stale()
  end
  db.call('HDEL', key, 'starting', 'filled')
  db.put(key, {live = args.race, latest = args.race, previous = room.latest})
  db.call('HDEL', players.key(room.members[1].id), 'ready')
  rooms.notify(args.code)
  args.plan.room = args.code
  return seating.seat(args, racers)
end)

return requests
