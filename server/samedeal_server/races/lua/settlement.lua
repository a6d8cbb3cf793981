-- Settling a race: its result, its ratings and all that follows from them, once. See settlement.py.

local clock = require('storage.clock')
local contests = require('ratings.contests')
local damage = require('races.damage')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local failures = require('storage.failures')
local hooks = require('storage.hooks')
local notify = require('storage.notify')
local players = require('players.players')
local races = require('races.races')
local ratings = require('ratings.ratings')
local refusals = require('storage.refusals')
local state = require('races.state')
local stream = require('races.stream')

-- A run outlasts its race a little, so that the retry of its last move is still recognised.
local KEEP_RUN_S, TAIL_BYTES = 60, 32
-- From its start, and from its end.
local UNPLAYED_S, LEAST_UNPLAYED_S = 1800, 10

local settlement = {}

-- A race that waits to be settled, with its logs, its secrets and its players' ratings as they are now.
function settlement.read_ended(args)
  local found = state.of(args.race)
  if not found or found.result or not found.ended_at or races.needs_newer_node(args.race) then return {} end
  for id, run in pairs(found.runs) do
    state.add_log(found, id)
    run.rating, run.contested = ratings.get(id, found.game), contests.of(id, found.game).races
  end
  -- Meetings change only along with both ratings, so the check of those covers them.
  local first, second = unpack(db.words(found.players))
  found.met_at = second and contests.met_at(found.game, first, second)
  local secrets = db.get(races.key(args.race), 'solution', 'ghost_run')
  found.solution, found.ghost_run = secrets.solution, secrets.ghost_run
  return {race = found}
end

-- A rated race has two players, or a bot and the house.
local function rate(race, runs)
  for i, run in ipairs(runs) do
    ratings.set(run.player, race.game, run.rating.now)
    contests.set_raced(run.player, race.game, race.ended_at)
    if run.rating.contested then contests.add(run.player, race.game, race.id, runs[3 - i].player) end
  end
  if runs[2] then contests.add_meeting(race.game, runs[1].player, runs[2].player, race.ended_at) end
end

local function close_run(race, run)
  local id = run.player
  local unsettled = db.words_without(db.call('HGET', players.key(id), 'unsettled'), race.id)
  db.call('HSET', players.key(id), 'unsettled', table.concat(unsettled, ' '))
  local run_key, log_key = races.run_key(race.id, id), races.log_key(race.id, id)
  db.call('HSET', run_key, 'tail', db.call('GETRANGE', log_key, -TAIL_BYTES, -1))
  db.call('EXPIRE', run_key, KEEP_RUN_S)
  db.call('DEL', log_key)
end

-- A run with no move leaves no trace, once its player has had time to see its end.
local function forget_soon(race, run)
  close_run(race, run)
  local left_s = math.floor((db.call('HGET', races.key(race.id), 'starts_at') - clock.now) / 1000) + UNPLAYED_S
  db.call('EXPIRE', races.key(race.id), math.max(left_s, LEAST_UNPLAYED_S))
  return {settled = true}
end

function settlement.settle(args)
  local key = races.key(args.race)
  local race = db.get(key, 'game', 'mode', 'date', 'ended_at', 'result')
  if race.result then return {settled = false} end
  if not race.ended_at then return refusals.stale() end
  for _, run in ipairs(args.runs) do
    if run.rating and ratings.get(run.player, race.game) ~= run.rating.was then return refusals.stale() end
  end

  -- The result goes in first: whatever fails after this line, the race can't be settled again.
  db.put(key, {result = args.result, record = args.record})
  db.call('HDEL', damage.SPARE_KEY, args.race)
  notify.subscribers(key, 'race', args.race)
  db.call('HDEL', key, 'solution', 'nodes', 'running', 'cutoff_ms', 'cutoff_outcome', 'long', 'ghost', 'ghost_run')
  db.call('EXPIRE', key, args.keep_s)
  deadlines.clear('settle', args.race)

  race.id = args.race
  if args.unplayed then return forget_soon(race, args.runs[1]) end
  local what = 'settling the race ' .. race.id
  failures.isolate(what, stream.append, race)
  if args.runs[1].rating then failures.isolate(what, rate, race, args.runs) end
  for _, run in ipairs(args.runs) do
    failures.isolate(what, close_run, race, run)
    for module, hook in hooks.each('run_settled') do failures.isolate(what .. ' in ' .. module, hook, race, run) end
  end
  return {settled = true}
end

return settlement
