local clock = require('storage.clock')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local entrants = require('events.entrants')
local events = require('events.events')
local notify = require('storage.notify')
local presence = require('players.presence')
local races = require('races.races')

-- If the node that was asked to act doesn't, another is asked after this long.
local ASK_AGAIN_MS = 2000
-- How long the next round waits for an organiser who is to start it.
local FOR_ORGANISER_MS, FOR_ABSENT_ORGANISER_MS = 3600000, 120000

local on = {}

local function event_of(race)
  local id = db.call('HGET', races.key(race), 'event')
  return id and events.find(id)
end

function on.due_event(id)
  local event = events.find(id)
  if not event or event.state == 'finished' then return nil end
  for _, game in ipairs(db.words(event.games)) do
    if not require('bundle').games[game] then return deadlines.LEAVE end
  end
  notify.node(THIS_NODE, 'event_due', id)
  deadlines.set('event', id, ASK_AGAIN_MS)
end

function on.why_sealed(race)
  local event = event_of(race)
  local is_of_latest_round = event and db.call('HGET', races.key(race), 'round') == event.round
  if is_of_latest_round and event.format == 'rounds' and db.call('EXISTS', events.races_key(event.event)) == 1 then
    return "That race stays secret until its round's last run has ended."
  end
end

local function end_round(event)
  db.call('HSET', events.key(event.event), 'counted', event.round)
  if event.round == event.rounds then
    events.set_due(event.event, clock.now)
    notify.node(THIS_NODE, 'event_due', event.event)
  elseif event.pause_s then
    events.set_due(event.event, clock.now + event.pause_s * 1000)
  else
    local is_here = event.organiser_id and presence.is_around(event.organiser_id)
    events.set_due(event.event, clock.now + (is_here and FOR_ORGANISER_MS or FOR_ABSENT_ORGANISER_MS))
  end
end

-- `result` is a settled run of the race, if it has any.
local function count_race(event, race, result)
  local id = event.event
  local was_last = db.call('SREM', events.races_key(id), race) == 1 and db.call('SCARD', events.races_key(id)) == 0
  if event.state == 'finished' then return end
  if result then db.call('RPUSH', events.results_key(id), result) end
  if was_last and event.format == 'rounds' then end_round(event) end
  if was_last or event.format == 'arena' then events.changed(id) end
end

-- `run.event_result` comes from `counted_run` in scoring.py.
function on.run_settled(race, run)
  local event = run.event_result and event_of(race.id)
  if event then count_race(event, race.id, run.event_result) end
end

function on.race_voided(race)
  local event = event_of(race)
  if event then count_race(event, race) end
end

function on.no_show(player, race)
  local event = event_of(race)
  if event and entrants.status(event.event, player) == 'in' then entrants.set_status(event.event, player, 'paused') end
end

function on.holds_player(player) return #events.of_player(player) > 0 end

function on.player_gone(player)
  for _, id in ipairs(events.of_player(player)) do
    local event, soon = events.find(id), clock.now + FOR_ABSENT_ORGANISER_MS
    local waits_for_them = event and event.organiser_id == player and event.state == 'running' and not event.pause_s
    if waits_for_them and not event.racing and tonumber(event.due_at) > soon then
      events.set_due(id, soon)
      events.changed(id)
    end
  end
end

-- In an event that has started, their results stay among the others', with no name.
function on.player_deleted(player)
  for _, id in ipairs(events.of_player(player)) do entrants.withdraw(events.find(id), player) end
end

function on.player_renamed(player)
  for _, id in ipairs(events.of_player(player)) do events.changed(id) end
end

function on.describe_player(player, state) state.sections.events = {ids = events.of_player(player)} end

return on
