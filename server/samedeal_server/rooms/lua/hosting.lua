-- What only a room's host may ask. A race has `ended_by_host`: those whose runs the host ended.

local allowance = require('races.allowance')
local attendance = require('rooms.attendance')
local db = require('storage.db')
local endings = require('races.endings')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')
local rooms = require('rooms.rooms')
local state = require('rooms.state')

local MOST_BARRED = 64

local hosting = {}

-- Wraps a change to the caller's room. It returns nothing, or a sentence that refuses.
local function as_host(what, change)
  return presence.as_player(function(me, args)
    local code = rooms.code_of(me)
    if not code then return state.not_in_a_room() end
    local why_not = "Only the room's host can " .. what .. '.'
    if rooms.members(code)[1] == me then why_not = change(code, args) end
    if why_not then return refusals.new('not_allowed', why_not) end
    rooms.notify(code)
    return state.of(code)
  end)
end

local function end_run(race, id)
  if not endings.end_run(race, id, 'stopped') then return end
  local others = db.call('HGET', races.key(race), 'ended_by_host')
  db.call('HSET', races.key(race), 'ended_by_host', others and others .. ' ' .. id or id)
end

local start = as_host('start its race', function(code)
  if db.call('HEXISTS', rooms.key(code), 'live') == 1 then return 'The race before is still going.' end
  if #rooms.members(code) < 2 then return 'A race needs two players, and you are alone in the room.' end
  if #attendance.seated_here(attendance.read(code)) < 2 then return 'A race needs two players who are here.' end
  db.put(rooms.key(code), {starting = true})
end)

function hosting.start(args) return allowance.why_not(args.player) or start(args) end

hosting.change = as_host('change it', function(code, args)
  local key = rooms.key(code)
  local room = db.get(key, 'game', 'seats', 'host_sits_out')
  local sits_out = args.host_plays == false or (args.host_plays == nil and room.host_sits_out ~= nil)
  local needed = #rooms.members(code) - (sits_out and 1 or 0)
  if tonumber(args.seats or room.seats) < needed then
    return 'The room needs ' .. needed .. ' seats for those who are in it.'
  end
  db.call('HDEL', key, 'host_sits_out', 'filled', 'starting')
  if args.open_table == false then db.call('HDEL', key, 'open_table') end
  db.put(key, {
    game = args.game,
    seats = args.seats or room.seats,
    time_limit_s = args.time_limit_s or (args.game ~= room.game and args.usual_limit_s),
    open_table = args.open_table,
    host_sits_out = sits_out,
  })
  db.call('HINCRBY', key, 'changes', 1)
end)

hosting.remove = as_host('remove a member', function(code, args)
  local id = args.member
  if id == args.player then return "You can't remove yourself: leave the room instead." end
  if rooms.code_of(id) ~= code then return nil end
  local room = db.get(rooms.key(code), 'live', 'barred')
  rooms.remove(id)
  db.put(players.key(id), {removed_from = code})
  if args.bar then
    local barred = db.words(room.barred)
    barred[#barred + 1] = id
    db.put(rooms.key(code), {barred = table.concat(barred, ' ', math.max(#barred - MOST_BARRED + 1, 1))})
  end
  if room.live then end_run(room.live, id) end
end)

hosting.end_race = as_host('end its race', function(code)
  local race = db.call('HGET', rooms.key(code), 'live')
  if not race then return nil end
  if not endings.is_idle(race) then
    return 'Someone is still playing. You can end the race once nobody has moved for ' .. endings.IDLE_S .. ' seconds.'
  end
  for _, id in ipairs(races.players_of(race)) do end_run(race, id) end
end)

return hosting
