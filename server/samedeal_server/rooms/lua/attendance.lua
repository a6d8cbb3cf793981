-- Who is there to race, and whether a room's next race is to start. Nothing here writes.
--
-- A player's hash has `gone` from when they have left, or been disconnected for a minute, until
-- they connect again.

local db = require('storage.db')
local hooks = require('storage.hooks')
local players = require('players.players')
local races = require('races.races')
local rooms = require('rooms.rooms')

local attendance = {}

-- 'here'; 'away', and worth waiting for; or 'gone', which one who is in a queue is too.
function attendance.of(id)
  local player = db.get(players.key(id), 'conn', 'gone')
  if player.gone or hooks.ask('is_queued', id) then return 'gone' end
  return player.conn and 'here' or 'away'
end

function attendance.here(ids)
  local here = {}
  for _, id in ipairs(ids) do
    if attendance.of(id) == 'here' then here[#here + 1] = id end
  end
  return here
end

-- One who has joined since the room's first race began counts as ready.
function attendance.is_ready(code, id)
  local player = db.get(players.key(id), 'ready', 'waiting')
  if player.ready or not player.waiting then return player.ready ~= nil end
  local room = db.get(rooms.key(code), 'latest', 'host_sits_out')
  return room.latest ~= nil and not (room.host_sits_out and rooms.members(code)[1] == id)
end

-- A member as the lobby shows them.
function attendance.status(code, id)
  if attendance.of(id) ~= 'here' then return 'away' end
  if db.call('HEXISTS', players.key(id), 'ready') == 1 then return 'ready' end
  local live = db.call('HGET', rooms.key(code), 'live')
  if live and db.has_word(db.call('HGET', races.key(live), 'players'), id) then return 'racing' end
  return attendance.is_ready(code, id) and 'ready' or 'here'
end

-- In a full room, a newcomer takes the seat of a guest who is gone.
function attendance.guest_to_replace(code)
  local members = rooms.members(code)
  for i = #members, 2, -1 do
    if attendance.of(members[i]) == 'gone' then return members[i] end
  end
end

local function all_agree(code, members)
  local asked = false
  for _, id in ipairs(members) do
    local where = attendance.of(id)
    if where == 'away' or (where == 'here' and not attendance.is_ready(code, id)) then return false end
    asked = asked or db.call('HEXISTS', players.key(id), 'ready') == 1
  end
  return asked
end

-- Whom to seat, if the room's next race is to start now.
function attendance.racers(code)
  local room = db.get(rooms.key(code), 'live', 'starting', 'filled')
  if room.live then return nil end
  local members = rooms.members(code)
  if room.starting or (room.filled and #attendance.here(members) == #members) or all_agree(code, members) then
    local racers = attendance.here(rooms.seated(code))
    return #racers > 1 and racers or nil
  end
end

return attendance
