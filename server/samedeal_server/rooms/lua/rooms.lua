-- Rooms and their members. A member's hash has `room`; `waiting` until their first race in it;
-- `ready` while they ask for the next; and `yields` if they may start other things meanwhile. One
-- whom the host has removed has `removed_from`. A room's race has `room` in its hash.
--
-- sd:room:CODE  hash  game, seats, time_limit_s, seed, open_table, host_sits_out, changes (how often
--                     these have changed); members (the host first), barred; starting (the host has
--                     asked), filled (a newcomer took the last seat); live (the race under way),
--                     latest, previous, tally (JSON); nodes (of watchers)

local db = require('storage.db')
local deadlines = require('storage.deadlines')
local notify = require('storage.notify')
local players = require('players.players')
local presence = require('players.presence')

-- Those who are away stay members for this long after the room's latest drop.
local KEEP_MS = 35 * 60000

local rooms = {}

function rooms.key(code) return 'sd:room:' .. code end

function rooms.code_of(id) return db.call('HGET', players.key(id), 'room') or nil end

function rooms.members(code) return db.words(db.call('HGET', rooms.key(code), 'members')) end

-- The members who take a seat: all but a host who doesn't play.
function rooms.seated(code)
  local members = rooms.members(code)
  if db.call('HEXISTS', rooms.key(code), 'host_sits_out') == 1 then table.remove(members, 1) end
  return members
end

function rooms.free_seats(code) return db.call('HGET', rooms.key(code), 'seats') - #rooms.seated(code) end

function rooms.notify(code)
  for _, id in ipairs(rooms.members(code)) do presence.notify(id) end
  notify.subscribers(rooms.key(code), 'room', code)
end

function rooms.keep(code) deadlines.set_in_service_time('room', code, KEEP_MS) end

-- The host's successor is the next member who is connected, if any is.
local function put_new_host_first(members)
  for i, id in ipairs(members) do
    if presence.connection_of(id) then return table.insert(members, 1, table.remove(members, i)) end
  end
end

-- Take a player out of their room, if they have one. The last to go closes it.
function rooms.remove(id)
  local code = rooms.code_of(id)
  if not code then return end
  local key, was_host = rooms.key(code), rooms.members(code)[1] == id
  rooms.notify(code)
  db.call('HDEL', players.key(id), 'room', 'waiting', 'ready', 'yields')
  local members = db.words_without(db.call('HGET', key, 'members'), id)
  if #members == 0 then
    deadlines.clear('room', code)
    return db.call('DEL', key)
  end
  if was_host then
    put_new_host_first(members)
    db.call('HDEL', key, 'host_sits_out')
  end
  db.call('HSET', key, 'members', table.concat(members, ' '))
  db.call('HDEL', key, 'starting', 'filled')
end

-- Make a player the room's newest member, in place of the room that they were in.
function rooms.add(code, id, yields)
  rooms.remove(id)
  rooms.notify(code)
  local members = rooms.members(code)
  members[#members + 1] = id
  db.call('HSET', rooms.key(code), 'members', table.concat(members, ' '))
  db.call('HDEL', players.key(id), 'removed_from', 'declined')
  db.put(players.key(id), {room = code, waiting = true, yields = yields})
end

return rooms
