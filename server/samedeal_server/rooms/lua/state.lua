-- The scripts that return a `RoomState`.

local attendance = require('rooms.attendance')
local db = require('storage.db')
local notify = require('storage.notify')
local players = require('players.players')
local refusals = require('storage.refusals')
local results = require('rooms.results')
local rooms = require('rooms.rooms')

local state = {}

function state.no_room() return refusals.new('not_found', 'There is no room with that code.') end
function state.not_in_a_room() return refusals.new('not_found', 'You are not in a room.') end

-- Returns nil if there is no such room.
function state.of(code)
  local room = db.get(
    rooms.key(code), 'game', 'seats', 'time_limit_s', 'seed', 'open_table', 'host_sits_out', 'changes', 'live',
    'latest', 'nodes'
  )
  if not room.game then return nil end
  room.code, room.subscribed = code, db.has_word(room.nodes, THIS_NODE)
  room.starting, room.last = attendance.racers(code) ~= nil, results.last(code)
  room.full = rooms.free_seats(code) == 0 and not attendance.guest_to_replace(code)
  room.players, room.status, room.tally = {}, {}, {}
  local tally = results.tally(code)
  for i, id in ipairs(rooms.members(code)) do
    room.players[i], room.status[id], room.tally[id] = players.public(id), attendance.status(code, id), tally[id]
  end
  return room
end

function state.read_room(args) return state.of(args.code) or state.no_room() end

-- From now on, this node is notified of the room's changes.
function state.subscribe(args)
  if db.call('EXISTS', rooms.key(args.code)) == 0 then return state.no_room() end
  notify.subscribe(rooms.key(args.code), THIS_NODE)
  return state.of(args.code)
end

return state
