-- Every way that a run ends comes through `end_run`:
--   cleared, stuck, move_limit  by its own move (moves.lua)
--   stopped                     by `stop`, by starting something else, or by a ban
--   timeout                     when its own clock reaches the limit (`run_out`)
--   beaten                      when that reaches the time of the other run's clear (`run_out`)
--   absent                      for no first move, or no connection (hooks.lua)
-- But for `voided`: see voiding.lua.

local clock = require('storage.clock')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local hooks = require('storage.hooks')
local notify = require('storage.notify')
local players = require('players.players')
local races = require('races.races')
local run_clock = require('races.run_clock')

local SETTLE_AGAIN_MS = 1500

local endings = {IDLE_S = 30}

-- This node is to settle the race. If it dies first, the deadline asks another.
function endings.ask_to_settle(race)
  notify.node(THIS_NODE, 'ended', race)
  deadlines.set('settle', race, SETTLE_AGAIN_MS)
end

function endings.spans_long_outage(race)
  return clock.long_outages > tonumber(db.call('HGET', races.key(race), 'long'))
end

function endings.end_race(race)
  db.put(races.key(race), {ended_at = clock.now, spoiled = endings.spans_long_outage(race)})
  deadlines.clear('clock', race)
  deadlines.clear('idle', race)
  local game = db.call('HGET', races.key(race), 'game')
  for _, list in ipairs({'sd:unfinished', races.listed_key(), races.listed_key(game)}) do
    db.call('ZREM', list, race)
  end
  endings.ask_to_settle(race)
  hooks.run('race_ended', race)
end

-- Returns false if the run had ended already.
function endings.end_run(race, id, outcome)
  local run = db.get(races.run_key(race, id), 'seq', 'outcome')
  if not run.seq or run.outcome then return false end
  db.call('HSET', races.run_key(race, id), 'outcome', outcome)
  db.call('HDEL', players.key(id), 'race')
  if db.call('HINCRBY', races.key(race), 'running', -1) == 0 then endings.end_race(race) end
  notify.subscribers(races.key(race), 'race', race)
  return true
end

-- The time since a race's start. One that outages pause has `down`: their total at its start.
function endings.elapsed(starts_at, down)
  return clock.now - starts_at - (down and clock.down - down or 0)
end

-- Whether no run that is under way has had a move for IDLE_S.
function endings.is_idle(race)
  local elapsed = endings.elapsed(db.call('HGET', races.key(race), 'starts_at'))
  for _, id in ipairs(races.players_of(race)) do
    local run = db.get(races.run_key(race, id), 'outcome', 'at', 'lag')
    if not run.outcome and elapsed - run.at - (run.lag or 0) < endings.IDLE_S * 1000 then return false end
  end
  return true
end

-- End the runs whose own clocks have run out, and set the deadline for the next of the others.
function endings.run_out(race)
  local plan = db.get(races.key(race), 'starts_at', 'down', 'cutoff_ms', 'cutoff_outcome', 'ended_at')
  if plan.ended_at then return end
  local elapsed, next_ms = endings.elapsed(plan.starts_at, plan.down), math.huge
  for _, id in ipairs(races.players_of(race)) do
    local run = db.get(races.run_key(race, id), 'at', 'lag', 'owed', 'beaten_at', 'outcome')
    if run.at and not run.outcome then
      local cutoff, lag, owed = tonumber(run.beaten_at or plan.cutoff_ms), tonumber(run.lag or 0), run.owed or 0
      if run_clock.read(elapsed, tonumber(run.at), lag, owed) >= cutoff then
        endings.end_run(race, id, run.beaten_at and 'beaten' or plan.cutoff_outcome)
      else
        next_ms = math.min(next_ms, run_clock.wait_until(cutoff, elapsed, lag, owed))
      end
    end
  end
  if next_ms < math.huge then endings.set_clock_deadline(race, plan.down, next_ms) end
end

function endings.set_clock_deadline(race, outages_pause, in_ms)
  local set = outages_pause and deadlines.set_in_service_time or deadlines.set
  set('clock', race, in_ms)
end

return endings
