-- Rooms. A member's hash has `room`, and `waiting` until their first race in it. A room's race has
-- `room` in its hash.
--
-- sd:room:CODE  hash  game, seats, time_limit_s, seed, open_table, members (the host first), starting
--                     (a node is to deal), live (the race under way), latest, nodes (of watchers)

local db = require('storage.db')
local notify = require('storage.notify')
local players = require('players.players')
local presence = require('players.presence')

local rooms = {}

function rooms.key(code) return 'sd:room:' .. code end

function rooms.code_of(id) return db.call('HGET', players.key(id), 'room') or nil end

function rooms.members(code) return db.words(db.call('HGET', rooms.key(code), 'members')) end

-- A `RoomState`, or nil if there is no such room.
function rooms.state(code)
  local room = db.get(
    rooms.key(code), 'game', 'seats', 'time_limit_s', 'seed', 'open_table', 'starting', 'live', 'latest', 'nodes'
  )
  if not room.game then return nil end
  room.code, room.players, room.subscribed = code, {}, db.has_word(room.nodes, THIS_NODE)
  for i, id in ipairs(rooms.members(code)) do room.players[i] = players.public(id) end
  return room
end

function rooms.notify(code)
  for _, id in ipairs(rooms.members(code)) do presence.notify(id) end
  notify.subscribers(rooms.key(code), 'room', code)
end

-- After its first race, a room starts again once all who raced have asked for a rematch.
function rooms.start_if_all_agree(code)
  local room, members = db.get(rooms.key(code), 'live', 'latest'), rooms.members(code)
  if room.live or not room.latest or #members < 2 then return end
  local asked = false
  for _, id in ipairs(members) do
    local player = db.get(players.key(id), 'waiting', 'rematch')
    if player.rematch == room.latest then asked = true elseif not player.waiting then return end
  end
  if asked then db.call('HSET', rooms.key(code), 'starting', '1') end
end

-- Newcomers who took every seat during a race have nobody's rematch to wait for.
function rooms.start_if_full_of_newcomers(code)
  local members = rooms.members(code)
  if #members < tonumber(db.call('HGET', rooms.key(code), 'seats')) then return end
  for _, id in ipairs(members) do
    if db.call('HEXISTS', players.key(id), 'waiting') == 0 then return end
  end
  db.call('HSET', rooms.key(code), 'starting', '1')
end

-- Take a player out of their room, if they have one. The last to go closes it.
function rooms.remove(id)
  local code = rooms.code_of(id)
  if not code then return end
  rooms.notify(code)
  db.call('HDEL', players.key(id), 'room', 'waiting')
  local members = db.words_without(db.call('HGET', rooms.key(code), 'members'), id)
  if #members == 0 then return db.call('DEL', rooms.key(code)) end
  db.call('HSET', rooms.key(code), 'members', table.concat(members, ' '))
  db.call('HDEL', rooms.key(code), 'starting')
  rooms.start_if_all_agree(code)
end

return rooms
