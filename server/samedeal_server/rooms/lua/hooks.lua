local attendance = require('rooms.attendance')
local db = require('storage.db')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')
local rematches = require('rooms.rematches')
local results = require('rooms.results')
local rooms = require('rooms.rooms')
local state = require('rooms.state')

local on = {}

on.player_renamed = rematches.notify_about
on.player_unqueued = rematches.notify_about

-- Format 1 had no deadline for a room.
on.upgrade_room = rooms.keep

function on.holds_player(id) return rooms.code_of(id) or rematches.offered_to(id) end

function on.busy(id)
  local player = db.get(players.key(id), 'waiting', 'yields')
  if player.waiting and not player.yields then
    return refusals.new('busy', 'You are waiting in a room: leave it first.')
  end
end

function on.release_player(id)
  rematches.turn_away(id)
  rooms.remove(id)
end

function on.player_seated(id, plan)
  local player = db.get(players.key(id), 'room', 'yields')
  if plan.room then return db.call('HDEL', players.key(id), 'waiting', 'ready', 'declined') end
  if player.yields and db.has_word(plan.flags, 'yields') then return end
  on.release_player(id)
end

-- The player stops asking for a race. A start that the host asked for needs two who are here.
local function step_out(id)
  rematches.turn_away(id)
  local code = rooms.code_of(id)
  if code and #attendance.seated_here(attendance.read(code)) < 2 then db.call('HDEL', rooms.key(code), 'starting') end
end

on.player_queued = step_out

function on.player_connected(id)
  db.call('HDEL', players.key(id), 'gone')
  rematches.notify_about(id)
end

function on.player_disconnected(id)
  step_out(id)
  local code = rooms.code_of(id)
  if code then rooms.keep(code) end
end

function on.player_gone(id)
  if db.call('EXISTS', players.key(id)) == 0 then return end
  db.put(players.key(id), {gone = true})
  rematches.notify_about(id)
end

function on.player_left(id)
  local race = db.call('HGET', players.key(id), 'race')
  if race and not races.has_flag(race, 'yields') then return end
  on.player_gone(id)
  rooms.remove(id)
end

function on.due_room(code)
  for _, id in ipairs(rooms.members(code)) do
    if not presence.connection_of(id) then rooms.remove(id) end
  end
end

-- The room's members hear of this when the race is settled, along with its result.
function on.race_ended(race)
  local code = db.call('HGET', races.key(race), 'room')
  if not code or db.call('HGET', rooms.key(code), 'live') ~= race then return end
  db.call('HDEL', rooms.key(code), 'live', 'seed')
  -- Newcomers who took every seat during the race have nobody's rematch to wait for.
  for _, id in ipairs(rooms.seated(code)) do
    if db.call('HEXISTS', players.key(id), 'waiting') == 0 then return end
  end
  if rooms.free_seats(code) == 0 then db.put(rooms.key(code), {filled = true}) end
end

function on.run_settled(race, run)
  local code = db.call('HGET', races.key(race.id), 'room')
  if not code or db.call('EXISTS', rooms.key(code)) == 0 or run.player ~= races.players_of(race.id)[1] then return end
  rooms.notify(code)
  results.count(code, race.id)
end

function on.race_voided(race)
  local code = db.call('HGET', races.key(race), 'room')
  if code then rooms.notify(code) end
end

function on.describe_result(race, found)
  local ids = db.call('HGET', races.key(race), 'ended_by_host')
  found.ended_by_host = ids and db.words(ids) or nil
end

-- A room shows its last result, and an offer of a rematch is read from its race.
function on.holds_race(race)
  local code = db.call('HGET', races.key(race), 'room')
  local room = code and db.get(rooms.key(code), 'latest', 'previous') or {}
  return room.latest == race or room.previous == race or (not code and #rematches.offers(race) > 0)
end

function on.describe_player(id, found)
  local player = db.get(players.key(id), 'room', 'latest', 'removed_from')
  found.sections.room = player.room and state.of(player.room)
  found.sections.removal = player.removed_from and {code = player.removed_from}
  found.welcome.room = found.sections.room and player.room
  local race = player.latest
  if race and rematches.may_follow(race) and #rematches.offers(race) > 0 then
    found.sections.rematch = rematches.state(race)
  end
end

return on
