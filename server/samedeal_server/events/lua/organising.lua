-- What an organiser does. A script that has no `args.player` is the operator's.

local clock = require('storage.clock')
local db = require('storage.db')
local endings = require('races.endings')
local entrants = require('events.entrants')
local events = require('events.events')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')

local organising = {}

local function by_player_or_operator(script)
  local by_player = presence.as_player(function(_, args) return script(args) end)
  return function(args) return (args.player and by_player or script)(args) end
end

-- Wraps a change to an unfinished event. `change` returns a sentence to refuse.
local function as_organiser(deed, change)
  return by_player_or_operator(events.about(function(event, args)
    local why_not
    if args.player and args.player ~= event.organiser_id then
      why_not = 'Only the organiser can ' .. deed .. '.'
    else
      why_not = event.state == 'finished' and 'That event is over.' or change(event, args)
    end
    return why_not and refusals.new('not_allowed', why_not) or {event = event.event}
  end))
end

-- With `args.after`, this is the successor of that recurring event, which gets only one.
organising.create = by_player_or_operator(function(args)
  local id, terms = args.id, args.terms
  if db.call('EXISTS', events.key(id)) == 1 then return {event = id} end
  for _, own in ipairs(args.player and events.of_player(args.player) or {}) do
    local event = events.find(own)
    local is_same = event and event.organiser_id == args.player and event.request_hash == terms.request_hash
    if is_same and event.state == 'open' then return {event = own} end
  end
  if db.call('EXISTS', events.code_key(terms.code)) == 1 then return refusals.stale() end
  if args.after and db.call('HSETNX', events.key(args.after), 'successor', id) == 0 then
    return {event = db.call('HGET', events.key(args.after), 'successor')}
  end
  local refusal = args.player and events.add_to_player(args.player, id)
  if refusal then return refusal end
  terms.organiser_id, terms.state, terms.total, terms.round, terms.counted = args.player, 'open', 0, 0, 0
  db.put(events.key(id), terms)
  db.call('SET', events.code_key(terms.code), id)
  if terms.listed then db.call('ZADD', events.LISTED_KEY, terms.starts_at or clock.now, id) end
  -- One that nobody starts is called off after a day.
  events.set_due(id, terms.starts_at or clock.now + clock.DAY_MS)
  return {event = id}
end)

organising.start = as_organiser('start it', function(event)
  if event.format == 'arena' and event.state == 'running' then return 'The arena is running already.' end
  if event.racing then return 'Round ' .. event.round .. ' is still going.' end
  if event.round == event.rounds then return 'All its rounds have been played.' end
  if event.format == 'rounds' and entrants.count_able(event.event) < 2 then
    return 'A round needs two players who have joined and are here.'
  end
  if event.state == 'open' then db.put(events.key(event.event), {starts_at = clock.now}) end
  events.set_due(event.event, clock.now)
end)

organising.end_round = as_organiser('end a round', function(event)
  if event.format ~= 'rounds' then return 'An arena has no round to end.' end
  local unsettled = db.call('SMEMBERS', events.races_key(event.event))
  for _, race in ipairs(unsettled) do
    if not endings.is_idle(race) then
      return 'Someone is still playing. Try again once nobody has moved for ' .. endings.IDLE_S .. ' seconds.'
    end
  end
  for _, race in ipairs(unsettled) do
    for _, player in ipairs(races.players_of(race)) do endings.end_run(race, player, 'stopped') end
  end
end)

organising.remove = as_organiser('remove a player', function(event, args)
  local id, status = event.event, entrants.status(event.event, args.entrant)
  if not status then return 'That player has not joined the event.' end
  if status == 'removed' then return nil end
  entrants.set_status(id, args.entrant, 'removed')
  db.call('HINCRBY', events.key(id), 'total', -1)
  if args.entrant ~= event.organiser_id then events.remove_from_player(args.entrant, id) end
  local race = db.call('HGET', players.key(args.entrant), 'race')
  if race and db.call('SISMEMBER', events.races_key(id), race) == 1 then
    endings.end_run(race, args.entrant, 'stopped')
  end
end)

organising.cancel = as_organiser('cancel it', function(event, args) events.finish(event, args.keep_s, true) end)

return organising
