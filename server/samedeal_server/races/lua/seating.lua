-- Starting a race. Each feature has a script that says whom to seat.

local allowance = require('races.allowance')
local clock = require('storage.clock')
local damage = require('races.damage')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local endings = require('races.endings')
local hooks = require('storage.hooks')
local notify = require('storage.notify')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')
local ratings = require('ratings.ratings')

local MOST_UNSETTLED = 8

local seating = {}

local function seat_player(race, plan, id)
  local player = db.get(players.key(id), 'conn', 'unsettled', 'race', 'network')
  -- Only a run that yields can still be under way here.
  if player.race then endings.end_run(player.race, id, 'stopped') end
  hooks.run('player_seated', id, plan)
  local seq = plan.head_start or 0
  db.put(races.run_key(race, id), {conn = player.conn, seq = seq, at = 0, score = plan.opening_score, time_ms = 0})
  if player.network then allowance.charge_run(race, id, player.network, seq) end
  local unsettled = db.words(player.unsettled)
  table.insert(unsettled, race)
  if #unsettled > MOST_UNSETTLED then table.remove(unsettled, 1) end
  db.put(players.key(id), {race = race, latest = race, unsettled = table.concat(unsettled, ' ')})
  players.keep(id)
  if player.conn then notify.subscribe(races.key(race), presence.node_of(player.conn)) end
  presence.notify(id)
  return {player = players.public(id), rating = ratings.get(id, plan.game)}
end

-- `args.plan` becomes the race's hash. `args.log` has the moves of a plan's `head_start`.
function seating.seat(args, ids)
  local race, plan, seats = args.race, args.plan, {}
  local function has_flag(flag) return db.has_word(plan.flags, flag) end

  for i, id in ipairs(ids) do seats[i] = seat_player(race, plan, id) end
  if args.log then db.call('SET', races.log_key(race, ids[1]), args.log) end
  plan.starts_at = clock.now + args.countdown_ms
  plan.seats, plan.players, plan.running = cjson.encode(seats), table.concat(ids, ' '), #ids
  plan.down, plan.long = has_flag('outage_pauses') and clock.down, clock.long_outages
  db.put(races.key(race), plan)
  damage.keep_spare(race, plan)

  endings.set_clock_deadline(race, plan.down, args.countdown_ms + plan.cutoff_ms)
  if has_flag('first_move_due') then
    deadlines.set_in_service_time('idle', race, args.countdown_ms + races.FIRST_MOVE_MS)
  end
  db.call('ZADD', 'sd:unfinished', plan.starts_at, race)
  if has_flag('listed') then
    db.call('ZADD', races.listed_key(), plan.starts_at, race)
    db.call('ZADD', races.listed_key(plan.game), plan.starts_at, race)
  end
  clock.beat()
  return {}
end

-- Wraps a script that seats `args.race`, so that the node's retry finds it done.
function seating.once(script)
  return function(args)
    if db.call('EXISTS', races.key(args.race)) == 1 then return {} end
    return script(args)
  end
end

-- A race with one live player, and perhaps a ghost.
seating.seat_alone = seating.once(presence.as_player(function(me, args)
  return presence.why_busy(me) or seating.seat(args, {me})
end))

return seating
