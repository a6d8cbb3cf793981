-- Who is there to race, and whether a room's next race is to start. Nothing here writes.
--
-- A player's hash has `gone` from when they have left, or been disconnected for a minute, until
-- they connect again.

local db = require('storage.db')
local hooks = require('storage.hooks')
local players = require('players.players')
local rooms = require('rooms.rooms')

local attendance = {}

local function whereabouts(id, conn, gone)
  if gone or hooks.ask('is_queued', id) then return 'gone' end
  return conn and 'here' or 'away'
end

-- 'here'; 'away', and worth waiting for; or 'gone', which one who is in a queue is too.
function attendance.of(id) return whereabouts(id, unpack(db.call('HMGET', players.key(id), 'conn', 'gone'))) end

-- The room that the functions below take: its hash, with `members` as a list, the host first. Each has
-- `id`, `where`, `seated`, `asked` (for the next race) and `ready` (for it, asked or not).
function attendance.read(code)
  local room = db.get(
    rooms.key(code), 'game', 'seats', 'time_limit_s', 'seed', 'open_table', 'host_sits_out', 'changes', 'live',
    'latest', 'previous', 'tally', 'nodes', 'members', 'starting', 'filled'
  )
  room.members = db.words(room.members)
  for i, id in ipairs(room.members) do
    local conn, gone, asked, waiting = unpack(db.call('HMGET', players.key(id), 'conn', 'gone', 'ready', 'waiting'))
    local seated = i > 1 or not room.host_sits_out
    -- One who has joined since the room's first race began counts as ready.
    local ready = asked or waiting and seated and room.latest
    room.members[i] = {id = id, where = whereabouts(id, conn, gone), seated = seated, asked = asked, ready = ready}
  end
  return room
end

-- The ids of those who have a seat and are here.
function attendance.seated_here(room)
  local ids = {}
  for _, member in ipairs(room.members) do
    if member.seated and member.where == 'here' then ids[#ids + 1] = member.id end
  end
  return ids
end

-- A member as the lobby shows them. `racers` are the players of the race under way.
function attendance.status(member, racers)
  if member.where ~= 'here' then return 'away' end
  if not member.asked and db.has_word(racers, member.id) then return 'racing' end
  return member.ready and 'ready' or 'here'
end

function attendance.has_free_seat(room)
  return #room.members - (room.host_sits_out and 1 or 0) < tonumber(room.seats)
end

-- In a full room, a newcomer takes the seat of a member who is gone, but never the host's.
function attendance.member_to_replace(room)
  for i = #room.members, 2, -1 do
    if room.members[i].where == 'gone' then return room.members[i].id end
  end
end

local function all_here(members)
  for _, member in ipairs(members) do
    if member.where ~= 'here' then return false end
  end
  return true
end

local function all_agree(members)
  local asked = false
  for _, member in ipairs(members) do
    if member.where == 'away' or (member.where == 'here' and not member.ready) then return false end
    asked = asked or member.asked
  end
  return asked
end

-- Whom to seat, if the room's next race is to start now.
function attendance.racers(room)
  if room.live then return nil end
  if room.starting or (room.filled and all_here(room.members)) or all_agree(room.members) then
    local racers = attendance.seated_here(room)
    return #racers > 1 and racers or nil
  end
end

return attendance
