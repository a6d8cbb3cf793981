-- The steps by which an event goes on. director.py chooses them, and each happens only once.

local clock = require('storage.clock')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local entrants = require('events.entrants')
local events = require('events.events')
local nodes = require('storage.nodes')
local presence = require('players.presence')
local refusals = require('storage.refusals')
local seating = require('races.seating')

local PAIR_AGAIN_MS, KEEP_SERIES_S = 1000, 732 * 86400

local directing = {}

local function seat(event, args, race, ids)
  local plan = {}
  for name, value in pairs(args.plan) do plan[name] = value end
  seating.seat({race = race, plan = plan, countdown_ms = args.countdown_ms}, ids)
  db.call('SADD', events.races_key(event.event), race)
end

-- Seat those of `args.field` who can race, in that order, in races of about equal size.
-- `args.more_races` are the ids for the races after the first.
directing.deal_round = seating.once(events.about(function(event, args)
  local id, field = event.event, {}
  if event.state == 'finished' or event.racing or event.round + 1 ~= args.plan.round then return refusals.stale() end
  for _, player in ipairs(args.field) do
    if entrants.can_race(id, player) then field[#field + 1] = player end
  end
  if #field < 2 then return refusals.new('not_allowed', 'A round needs two players who are here.', 'too_few') end

  local count = math.ceil(#field / args.race_size)
  for number = 1, count do
    local first, last = math.floor((number - 1) * #field / count) + 1, math.floor(number * #field / count)
    seat(event, args, number == 1 and args.race or args.more_races[number - 1], {unpack(field, first, last)})
  end
  local ends_at = clock.now + args.countdown_ms + args.plan.limit_ms
  db.put(events.key(id), {state = 'running', round = args.plan.round, ends_at = ends_at})
  deadlines.clear('event', id)
  events.changed(id)
  return {}
end))

directing.open_arena = events.about(function(event)
  if event.state == 'open' then
    db.put(events.key(event.event), {state = 'running', ends_at = clock.now + event.minutes * 60000})
    events.changed(event.event)
  end
  return {}
end)

local function can_be_paired(id, player)
  local conn = presence.connection_of(player)
  return conn and entrants.can_race(id, player) and nodes.is_listening(presence.node_of(conn))
end

-- For how long each player of an arena has been free to race, and how many are in at all.
directing.find_free = events.about(function(event)
  if event.state ~= 'running' then return refusals.stale() end
  local id, free_ms, active = event.event, {}, 0
  for _, player in ipairs(db.call('HKEYS', events.entrants_key(id))) do
    if presence.connection_of(player) and entrants.status(id, player) == 'in' then active = active + 1 end
    if can_be_paired(id, player) then
      db.call('HSETNX', events.free_key(id), player, tostring(clock.now))
      free_ms[player] = clock.now - db.call('HGET', events.free_key(id), player)
    else
      db.call('HDEL', events.free_key(id), player)
    end
  end
  events.set_due(id, clock.now + PAIR_AGAIN_MS)
  return {free_ms = free_ms, active = active}
end)

directing.seat_pair = seating.once(events.about(function(event, args)
  local id = event.event
  if event.state ~= 'running' or clock.now >= tonumber(event.ends_at) then return refusals.stale() end
  for _, player in ipairs(args.pair) do
    if db.call('HEXISTS', events.free_key(id), player) == 0 or not can_be_paired(id, player) then
      return refusals.stale()
    end
  end
  db.call('HDEL', events.free_key(id), unpack(args.pair))
  args.plan.round = db.call('HINCRBY', events.key(id), 'round', 1)
  seat(event, args, args.race, args.pair)
  events.changed(id)
  return {}
end))

-- `args.totals` is the outcome of `args.round` rounds. With none played, the event is called off.
directing.finish = events.about(function(event, args)
  if event.state == 'finished' then return {} end
  if event.racing or tonumber(event.round) ~= args.round then return refusals.stale() end
  events.finish(event, args.keep_s, args.round == 0)
  if event.series and args.round > 0 then
    db.call('HSET', events.series_key(event), event.event, args.totals)
    db.call('EXPIRE', events.series_key(event), KEEP_SERIES_S)
  end
  return {}
end)

return directing
