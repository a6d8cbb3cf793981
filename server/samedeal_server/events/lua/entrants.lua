-- Joining and leaving an event, and who can be dealt in.

local allowance = require('races.allowance')
local clock = require('storage.clock')
local db = require('storage.db')
local events = require('events.events')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')

local entrants = {}

function entrants.status(id, player) return db.call('HGET', events.entrants_key(id), player) end

function entrants.set_status(id, player, status)
  db.call('HSET', events.entrants_key(id), player, status)
  events.changed(id)
end

-- Whether they are in, and have no run but a practice. One whose connection has only just dropped
-- still is, so that a phone's pause doesn't cost a round.
function entrants.can_race(id, player)
  if entrants.status(id, player) ~= 'in' then return false end
  local found = db.get(players.key(player), 'race', 'banned')
  if found.banned or (found.race and not races.has_flag(found.race, 'yields')) then return false end
  return presence.is_around(player) and not allowance.why_not(player)
end

function entrants.count_able(id)
  local count = 0
  for _, player in ipairs(db.call('HKEYS', events.entrants_key(id))) do
    if entrants.can_race(id, player) then count = count + 1 end
  end
  return count
end

local function why_not_join(event, me, status)
  if event.state == 'finished' then return 'That event is over.' end
  if status == 'removed' then return 'The organiser has removed you from that event.' end
  local kind = players.public(me).bot and 'bots' or 'people'
  if event.entrants ~= 'mixed' and event.entrants ~= kind then
    return 'That event is for ' .. event.entrants .. ' only.'
  end
  if not status and tonumber(event.total) >= tonumber(event.size) then
    return 'That event is full: it takes ' .. event.size .. ' players.'
  end
end

entrants.join = presence.as_player(function(me, args)
  return events.about(function(event)
    local id, status = event.event, entrants.status(event.event, me)
    local why_not = why_not_join(event, me, status)
    local refusal = why_not and refusals.new('not_allowed', why_not) or events.add_to_player(me, id)
    if refusal then return refusal end
    entrants.set_status(id, me, 'in')
    local total = status and tonumber(event.total) or db.call('HINCRBY', events.key(id), 'total', 1)
    if event.starts_when_full and total == tonumber(event.size) and not event.starts_at then
      db.put(events.key(id), {starts_at = clock.now})
      events.set_due(id, clock.now)
    end
    return {event = id}
  end)(args)
end)

function entrants.withdraw(event, player)
  if not event or entrants.status(event.event, player) ~= 'in' then return end
  local id = event.event
  if event.state == 'running' then
    entrants.set_status(id, player, 'paused')
  elseif event.state == 'open' then
    db.call('HDEL', events.entrants_key(id), player)
    db.call('HINCRBY', events.key(id), 'total', -1)
    if event.organiser_id ~= player then events.remove_from_player(player, id) end
    events.changed(id)
  end
end

entrants.leave = presence.as_player(function(me, args)
  return events.about(function(event)
    entrants.withdraw(event, me)
    return {event = event.event}
  end)(args)
end)

return entrants
