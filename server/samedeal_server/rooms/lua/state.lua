-- The scripts that return a `RoomState`.

local attendance = require('rooms.attendance')
local db = require('storage.db')
local notify = require('storage.notify')
local players = require('players.players')
local races = require('races.races')
local refusals = require('storage.refusals')
local results = require('rooms.results')
local rooms = require('rooms.rooms')

local state = {}

function state.no_room() return refusals.new('not_found', 'There is no room with that code.') end
function state.not_in_a_room() return refusals.new('not_found', 'You are not in a room.') end

-- Returns nil if there is no such room.
function state.of(code)
  local room = attendance.read(code)
  if not room.game then return nil end
  local tally, racers = cjson.decode(room.tally or '{}'), room.live and db.call('HGET', races.key(room.live), 'players')
  room.code, room.subscribed = code, db.has_word(room.nodes, THIS_NODE)
  room.starting, room.last = attendance.racers(room) ~= nil, results.of(room.latest) or results.of(room.previous)
  room.full = not (attendance.has_free_seat(room) or attendance.member_to_replace(room))
  room.players, room.status, room.tally = {}, {}, {}
  for i, member in ipairs(room.members) do
    local id = member.id
    room.players[i], room.status[id], room.tally[id] = players.public(id), attendance.status(member, racers), tally[id]
  end
  room.members = nil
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
