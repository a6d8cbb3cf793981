-- The scripts behind rooms.py and watch.py.

local db = require('storage.db')
local notify = require('storage.notify')
local players = require('players.players')
local presence = require('players.presence')
local refusals = require('storage.refusals')
local rematches = require('rooms.rematches')
local rooms = require('rooms.rooms')
local seating = require('races.seating')

local requests = {}

local function no_room() return refusals.new('not_found', 'There is no room with that code.') end

requests.create = presence.as_player(function(me, args)
  if db.call('EXISTS', rooms.key(args.code)) == 1 then return refusals.stale() end
  local refusal = presence.make_free(me)
  if refusal then return refusal end
  args.room.members = me
  db.put(rooms.key(args.code), args.room)
  db.put(players.key(me), {room = args.code, waiting = true})
  return rooms.state(args.code)
end)

requests.join = presence.as_player(function(me, args)
  local key = rooms.key(args.code)
  local room = db.get(key, 'game', 'members', 'seats', 'live')
  if not room.seats then return no_room() end
  if db.has_word(room.members, me) then return rooms.state(args.code) end
  if not require('bundle').games[room.game] then
    return refusals.new('unavailable', "This node doesn't have that room's game yet: connect again.")
  end
  local free = room.seats - #db.words(room.members)
  if free == 0 then return refusals.new('room_full', 'All ' .. room.seats .. ' seats in that room are taken.') end
  local refusal = presence.make_free(me)
  if refusal then return refusal end
  rooms.notify(args.code)
  db.put(key, {members = room.members .. ' ' .. me, starting = free == 1 and not room.live})
  db.put(players.key(me), {room = args.code, waiting = true})
  rooms.start_if_all_agree(args.code)
  return rooms.state(args.code)
end)

requests.leave = presence.as_player(function(me)
  if rooms.code_of(me) then rematches.withdraw(me) end
  rooms.remove(me)
  return {}
end)

requests.start = presence.as_player(function(me)
  local code = rooms.code_of(me)
  if not code then return refusals.new('not_found', 'You are not in a room.') end
  local members = rooms.members(code)
  if members[1] ~= me then return refusals.new('not_allowed', "Only the room's host can start its race.") end
  if db.call('HEXISTS', rooms.key(code), 'live') == 1 then
    return refusals.new('not_allowed', 'The race before is still going.')
  end
  if #members < 2 then
    return refusals.new('not_allowed', 'A race needs two players, and you are alone in the room.')
  end
  db.call('HSET', rooms.key(code), 'starting', '1')
  for _, id in ipairs(members) do presence.notify(id) end
  return rooms.state(code)
end)

-- The room's next race, which follows the race `args.after` if it has had one.
requests.seat = seating.once(function(args)
  local key = rooms.key(args.code)
  local room = db.get(key, 'starting', 'latest', 'game')
  if not room.starting or room.latest ~= args.after or room.game ~= args.plan.game then return refusals.stale() end
  db.call('HDEL', key, 'starting')
  db.put(key, {live = args.race, latest = args.race})
  rooms.notify(args.code)
  args.plan.room = args.code
  return seating.seat(args, rooms.members(args.code))
end)

function requests.read_room(args) return rooms.state(args.code) or no_room() end

-- From now on, this node is notified of the room's changes.
function requests.subscribe(args)
  if db.call('EXISTS', rooms.key(args.code)) == 0 then return no_room() end
  notify.subscribe(rooms.key(args.code), THIS_NODE)
  return rooms.state(args.code)
end

return requests
