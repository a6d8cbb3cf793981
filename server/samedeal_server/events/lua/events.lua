-- Where an event is stored. A player's hash has `events`: the unfinished ones that they have joined
-- or organise. An event's race has `event` and `round` in its hash.
--
-- sd:event:EVENT             hash    the `Terms`; state, total (entrants), round (dealt), counted
--                                    (rounds that have ended), due_at (when a node must next act),
--                                    ends_at, cancelled, successor, nodes, finished_at, archived
-- sd:event_code:CODE         string  the event that has this code
-- sd:entrants:EVENT          hash    player -> in, paused or removed
-- sd:event_races:EVENT       set     its races that aren't settled
-- sd:event_results:EVENT     list    a `CountedRun` as JSON for each settled run
-- sd:event_free:EVENT        hash    in an arena: player -> since when they have had no run
-- sd:events                  zset    listed, unfinished event -> its start
-- sd:series:PLAYER:SHA256    hash    finished event -> its totals, for one organiser and one name

local clock = require('storage.clock')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local hooks = require('storage.hooks')
local notify = require('storage.notify')
local players = require('players.players')
local presence = require('players.presence')
local refusals = require('storage.refusals')

local MOST_EVENTS_A_PLAYER = 10

local events = {LISTED_KEY = 'sd:events'}

function events.key(id) return 'sd:event:' .. id end
function events.code_key(code) return 'sd:event_code:' .. code end
function events.entrants_key(id) return 'sd:entrants:' .. id end
function events.races_key(id) return 'sd:event_races:' .. id end
function events.results_key(id) return 'sd:event_results:' .. id end
function events.free_key(id) return 'sd:event_free:' .. id end

function events.series_key(event)
  return 'sd:series:' .. (event.organiser_id or 'operator') .. ':' .. event.series_hash
end

-- The event with this id or code, as its hash with `event` and `racing`; or nil.
function events.find(id_or_code)
  local id = db.call('GET', events.code_key(id_or_code)) or id_or_code
  local event = db.as_table(db.call('HGETALL', events.key(id)))
  if not next(event) then return nil end
  event.event = id
  event.racing = event.state ~= 'finished' and db.call('EXISTS', events.races_key(id)) == 1
  return event
end

-- Wraps a script about the event `args.event`.
function events.about(script)
  return function(args)
    local event = events.find(args.event)
    if not event then return refusals.new('not_found', 'There is no event with that code.') end
    return script(event, args)
  end
end

function events.changed(id) notify.subscribers(events.key(id), 'event', id) end

-- Have a node act on the event at this time. See director.py.
function events.set_due(id, at)
  db.put(events.key(id), {due_at = at})
  deadlines.set('event', id, at - clock.now)
end

function events.of_player(id) return db.words(db.call('HGET', players.key(id), 'events')) end

-- Returns a refusal if the player has too many events already.
function events.add_to_player(player, id)
  local own = db.words_without(db.call('HGET', players.key(player), 'events'), id)
  local count = #own
  for _, other in ipairs(own) do
    local has_left = db.call('HGET', events.entrants_key(other), player) == 'paused'
    if has_left and db.call('HGET', events.key(other), 'organiser_id') ~= player then count = count - 1 end
  end
  if count >= MOST_EVENTS_A_PLAYER then
    return refusals.new('not_allowed', 'You have ' .. count .. ' unfinished events: leave or cancel one first.')
  end
  own[#own + 1] = id
  db.call('HSET', players.key(player), 'events', table.concat(own, ' '))
  presence.notify(player)
end

function events.remove_from_player(player, id)
  local own = db.call('HGET', players.key(player), 'events')
  if own then db.call('HSET', players.key(player), 'events', table.concat(db.words_without(own, id), ' ')) end
end

-- The keys that outlast an event, its hash first.
function events.lasting_keys(id)
  local code = db.call('HGET', events.key(id), 'code')
  return {events.key(id), events.entrants_key(id), events.results_key(id), code and events.code_key(code) or nil}
end

-- The archive has the event, so from now on its entrants and results are read from there.
function events.leave_to_archive(id)
  if db.call('DEL', events.entrants_key(id), events.results_key(id)) > 0 then
    db.put(events.key(id), {archived = true})
  end
end

-- End the event for good. Unless an archive takes it, it is kept for `keep_s`.
function events.finish(event, keep_s, cancelled)
  local id = event.event
  db.put(events.key(id), {state = 'finished', cancelled = cancelled, finished_at = clock.now})
  deadlines.clear('event', id)
  db.call('ZREM', events.LISTED_KEY, id)
  db.call('DEL', events.free_key(id))
  for _, player in ipairs(db.call('HKEYS', events.entrants_key(id))) do events.remove_from_player(player, id) end
  if event.organiser_id then events.remove_from_player(event.organiser_id, id) end
  for _, key in ipairs(events.lasting_keys(id)) do db.call('EXPIRE', key, keep_s) end
  hooks.run('event_finished', id)
  events.changed(id)
end

return events
