-- The scripts that return a `RaceState`, or a race's record.

local clock = require('storage.clock')
local db = require('storage.db')
local endings = require('races.endings')
local hooks = require('storage.hooks')
local notify = require('storage.notify')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')
local run_clock = require('races.run_clock')

local state = {}

local function run_state(race, id, elapsed)
  local run = db.get(
    races.run_key(race, id), 'seq', 'score', 'time_ms', 'dealt', 'outcome', 'conn', 'at', 'lag', 'owed'
  )
  run.clock_ms = run_clock.read(elapsed, tonumber(run.at or 0), tonumber(run.lag or 0), run.owed or 0)
  return run
end

-- Without logs. Returns nil if there is no such race.
function state.of(race)
  local found = db.get(
    races.key(race), 'game', 'mode', 'flags', 'seed', 'chosen_seed', 'opening_score', 'starts_at', 'limit_ms',
    'cutoff_ms', 'open_table', 'date', 'down', 'ghost', 'seats', 'players', 'nodes', 'ended_at', 'spoiled', 'result',
    'voided', 'event', 'round', 'head_start'
  )
  if not found.game then return nil end
  found.race, found.now, found.runs = race, clock.now, {}
  found.paused_ms = found.down and clock.down - found.down
  found.why_sealed = races.why_sealed(race)
  found.subscribed = found.result ~= nil or db.has_word(found.nodes, THIS_NODE)
  if found.result then
    if not found.voided then hooks.run('describe_result', race, found) end
  else
    for _, id in ipairs(db.words(found.players)) do
      found.runs[id] = run_state(race, id, endings.elapsed(found.starts_at, found.down))
    end
  end
  return found
end

function state.add_log(found, id)
  found.runs[id].log = db.call('GET', races.log_key(found.race, id)) or ''
end

-- The player's own log comes too once the race has started, unless the node has it up to `args.seq`.
function state.read_for_player(args)
  local found = state.of(args.race)
  if not (found and db.has_word(found.players, args.player)) then return races.not_yours(args.race) end
  if db.has_word(found.flags, 'first_move_due') then found.first_move_by = found.starts_at + races.FIRST_MOVE_MS end
  if db.has_word(found.flags, 'presence_due') then found.reconnect_ms = presence.GONE_MS end
  if db.has_word(found.flags, 'ends_if_idle') then found.idle_ms = endings.IDLE_S * 1000 end
  local run = found.runs[args.player]
  if run and clock.now >= tonumber(found.starts_at) and tonumber(run.seq) ~= args.seq then
    state.add_log(found, args.player)
  end
  return found
end

-- At an open table that has started, each log comes too, or that of the player `args.only`, less the
-- bytes that `args.known` has of it.
function state.read_for_watcher(args)
  local found = state.of(args.race)
  if not found then return races.unknown(args.race) end
  if found.open_table and clock.now >= tonumber(found.starts_at) then
    for id, run in pairs(found.runs) do
      if id == (args.only or id) then
        run.log = db.call('GETRANGE', races.log_key(args.race, id), args.known[id] or 0, -1)
      end
    end
  end
  return found
end

function state.read_record(args)
  local race = db.get(races.key(args.race), 'game', 'record', 'voided')
  if not race.game then return races.unknown(args.race) end
  if race.voided then return refusals.new('not_found', 'That race was called off, so it has no replay.') end
  local why_sealed = races.why_sealed(args.race)
  if why_sealed and not args.even_sealed then return refusals.new('not_revealed', why_sealed) end
  if not race.record then return races.unfinished() end
  return {record = race.record, sealed = why_sealed ~= nil}
end

function state.read_unfinished() return {count = db.call('ZCARD', 'sd:unfinished')} end

-- From now until the race is settled, this node is notified of its changes.
function state.subscribe(args)
  local race = db.get(races.key(args.race), 'game', 'result')
  if race.game and not race.result then notify.subscribe(races.key(args.race), THIS_NODE) end
  return {}
end

return state
