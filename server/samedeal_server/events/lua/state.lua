-- Reading events.

local clock = require('storage.clock')
local db = require('storage.db')
local events = require('events.events')
local notify = require('storage.notify')
local players = require('players.players')
local races = require('races.races')
local refusals = require('storage.refusals')

local MOST_LISTED = 50

local state = {}

local function header(event)
  event.organiser = event.organiser_id and players.public(event.organiser_id)
  event.now, event.subscribed = clock.now, db.has_word(event.nodes, THIS_NODE)
  return event
end

local function headers(ids)
  local found = {}
  for _, id in ipairs(ids) do
    local event = events.find(id)
    found[#found + 1] = event and header(event)
  end
  return found
end

state.read_id = events.about(function(event) return {event = event.event} end)

-- An `EventState`, with the results from `args.known` on. An archived event is refused unless the node
-- brings its `args.entrants`, and then has no results.
state.read_event = events.about(function(event, args)
  if event.archived and not args.entrants then
    return refusals.new('not_found', 'That event is no longer kept.', 'archived', {event = event.event})
  end
  local flat, entrants = args.entrants or db.call('HGETALL', events.entrants_key(event.event)), {}
  for i = 1, #flat, 2 do
    local id, status = flat[i], flat[i + 1]
    entrants[#entrants + 1] = {player = players.public(id), status = status, banned = players.is_banned(id)}
  end
  local results = events.results_key(event.event)
  event.players, event.result_count = entrants, db.call('LLEN', results)
  event.new_results = db.call('LRANGE', results, args.known, -1)
  return header(event)
end)

-- From now on, this node is notified of the event's changes.
state.subscribe = events.about(function(event)
  notify.subscribe(events.key(event.event), THIS_NODE)
  return {}
end)

-- The runs of the event's unsettled races, and its results from `args.known` on.
function state.read_live(args)
  local runs, starts_at = {}, 0
  local function add_runs(race)
    local plan = db.get(races.key(race), 'game', 'starts_at')
    starts_at = math.max(starts_at, plan.starts_at or 0)
    for _, id in ipairs(races.players_of(race)) do
      local run = db.get(races.run_key(race, id), 'score', 'time_ms', 'outcome')
      run.player, run.race, run.game = id, race, plan.game
      if run.game and tonumber(run.score) and tonumber(run.time_ms) then runs[#runs + 1] = run end
    end
  end
  -- A damaged race is left out.
  for _, race in ipairs(db.call('SMEMBERS', events.races_key(args.event))) do pcall(add_runs, race) end
  local settled = db.call('LRANGE', events.results_key(args.event), args.known, -1)
  return {runs = runs, settled = settled, starts_at = starts_at}
end

function state.read_list(args)
  return {
    listed = headers(db.call('ZRANGE', events.LISTED_KEY, 0, MOST_LISTED - 1)),
    own = headers(args.player and events.of_player(args.player) or {}),
  }
end

-- Each finished event's totals, the events that are still kept, and the players who aren't banned.
state.read_series = events.about(function(event)
  if not event.series then return refusals.new('not_found', 'That event belongs to no series.') end
  local key, named = events.series_key(event), {}
  local totals = db.call('HVALS', key)
  for _, text in ipairs(totals) do
    for id in pairs(cjson.decode(text)) do
      if not named[id] and not players.is_banned(id) then named[id] = players.public(id) end
    end
  end
  return {name = event.series, totals = totals, players = named, events = headers(db.call('HKEYS', key))}
end)

return state
