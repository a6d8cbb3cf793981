local allowance = require('races.allowance')
local clock = require('storage.clock')
local damage = require('races.damage')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local endings = require('races.endings')
local hooks = require('storage.hooks')
local players = require('players.players')
local races = require('races.races')
local refusals = require('storage.refusals')
local voiding = require('races.voiding')

-- A player who comes back this soon after their race is still sent its end.
local RECENT_MS = 600000
local PATROLLED_A_SWEEP = 4

local on = {}

-- The race of the player's unfinished run.
local function race_of(id) return db.call('HGET', players.key(id), 'race') end

-- The same, for what must not be held up by damage: that race is voided first.
local function whole_race_of(id)
  local race = race_of(id)
  return race and not voiding.check(race) and race
end

on.holds_player = race_of

function on.sweep() voiding.patrol(PATROLLED_A_SWEEP) end

function on.needs_newer_node(id)
  local race = whole_race_of(id)
  return race and races.needs_newer_node(race)
end

function on.busy(id)
  local race = whole_race_of(id)
  if race and not races.has_flag(race, 'yields') then
    local message = 'You have an unfinished run in race ' .. race .. ': finish or stop it.'
    return refusals.new('busy', message, 'running', {race = race})
  end
  return allowance.why_not(id)
end

function on.run_settled(race, run) allowance.charge_moves(race.id, run.player) end

function on.release_player(id)
  local race = whole_race_of(id)
  if race then endings.end_run(race, id, 'stopped') end
end

function on.player_connected(id, conn)
  local race = whole_race_of(id)
  if race then db.call('HSET', races.run_key(race, id), 'conn', conn) end
end

function on.player_gone(id)
  local race = race_of(id)
  if race and races.has_flag(race, 'presence_due') then endings.end_run(race, id, 'absent') end
end

function on.describe_player(id, state)
  local player = db.get(players.key(id), 'race', 'latest', 'unsettled')
  local ended_at = player.latest and db.call('HGET', races.key(player.latest), 'ended_at')
  state.welcome.race = player.race
  state.welcome.awaiting = db.words_without(player.unsettled, player.race)
  local running = player.race and db.get(races.key(player.race), 'game', 'mode') or {}
  state.sections.races = {
    game = running.game,
    mode = running.mode,
    unsettled = db.words(player.unsettled),
    latest = player.latest,
    latest_ended_lately = ended_at and clock.now - ended_at < RECENT_MS,
  }
end

local function unless_newer(act)
  return function(race)
    if voiding.check(race) then return nil end
    if races.needs_newer_node(race) then return deadlines.LEAVE end
    if db.call('EXISTS', races.key(race)) == 1 then act(race) end
  end
end

on.due_clock = unless_newer(endings.run_out)
on.due_settle = unless_newer(endings.ask_to_settle)

on.due_idle = unless_newer(function(race)
  for _, id in ipairs(races.players_of(race)) do
    local has_moved = db.call('HGET', races.run_key(race, id), 'seq') ~= '0'
    if not has_moved and endings.end_run(race, id, 'absent') and not endings.spans_long_outage(race) then
      hooks.run('no_show', id, race)
    end
  end
end)

-- Format 1 stored only the mode's name, and `public` for what is now the flag `listed`.
function on.upgrade_race(race)
  local flags = require('bundle').modes[db.call('HGET', races.key(race), 'mode')]
  if not flags then return end
  db.call('HSET', races.key(race), 'flags', flags)
  db.call('HDEL', races.key(race), 'public')
  if db.call('HEXISTS', races.key(race), 'running') == 1 then
    damage.keep_spare(race, db.as_table(db.call('HGETALL', races.key(race))))
  end
end

return on
