-- Storing moves. Every move pays for each string and call here, so the race's terms, which never
-- change, come with the move, and what few moves have is kept apart in `extra`.

local clock = require('storage.clock')
local damage = require('races.damage')
local db = require('storage.db')
local endings = require('races.endings')
local failures = require('storage.failures')
local notify = require('storage.notify')
local races = require('races.races')
local run_clock = require('races.run_clock')
local voiding = require('races.voiding')

local call, elapsed, read_clock = db.call, endings.elapsed, run_clock.read
local NO_EXTRA = {}

local moves = {}

local function add_field(fields, name, value) fields[#fields + 1], fields[#fields + 2] = name, value end

local function is_last_stored(run, move, at)
  local entry = ' ' .. move .. '@' .. at .. ' '
  local tail = call('HGET', 'sd:run:' .. run, 'tail') or call('GETRANGE', 'sd:log:' .. run, -#entry, -1)
  return (' ' .. tail):sub(-#entry) == entry
end

local function end_by_move(race, id, outcome, ms)
  endings.end_run(race, id, outcome)
  local ids = races.players_of(race)
  if outcome == 'cleared' and #ids == 2 and races.has_flag(race, 'clear_beats') then
    -- The other run goes on until its own clock shows this time.
    call('HSET', races.run_key(race, ids[ids[1] == id and 2 or 1]), 'beaten_at', ms)
    endings.run_out(race)
  end
end

local function follow_up(run, extra, ms)
  local race, id = run:match('(.+):(.+)')
  if extra.score then
    local nodes = call('HGET', races.key(race), 'nodes')
    -- The node that sent the move tells its own connections.
    if nodes ~= THIS_NODE then
      if not nodes and damage.of(race) then error('the race is gone') end
      for _, node in ipairs(db.words_without(nodes, THIS_NODE)) do
        notify.node(node, 'score', race, id, tonumber(extra.score))
      end
    end
  end
  if extra.open_table then notify.subscribers(races.key(race), 'table', race) end
  if extra.outcome then end_by_move(race, id, extra.outcome, ms) end
end

-- The arguments are those of `MoveLog.append`. Returns the time credited to the run so far, or false
-- if the move is turned away.
local function append(run, conn, seq_before, seq, move, owed_next, starts_at, cutoff_ms, extra)
  extra = extra or NO_EXTRA
  local key = 'sd:run:' .. run
  local holder, stored_seq, outcome, at, lag, owed, beaten_at = unpack(
    call('HMGET', key, 'conn', 'seq', 'outcome', 'at', 'lag', 'owed', 'beaten_at')
  )
  if holder ~= conn then return false end
  lag = tonumber(lag or 0)

  if stored_seq == seq and is_last_stored(run, move, at) then
    -- This is the node's retry, so the race's subscribers may have missed the move.
    local race = run:match('[^:]+')
    notify.subscribers(races.key(race), 'race', race)
    return lag
  end
  if stored_seq ~= seq_before or outcome then return false end

  local ms, credited = read_clock(elapsed(starts_at, extra.down), at + 0, lag, owed or 0)
  if ms >= tonumber(beaten_at or cutoff_ms) then
    endings.run_out(run:match('[^:]+'))
    return false
  end
  ms = string.format('%d', ms)
  local entry = move .. '@' .. ms .. ' '
  if call('APPEND', 'sd:log:' .. run, entry) == #entry and seq ~= '1' then
    call('DEL', 'sd:log:' .. run)
    error('the log is gone')
  end
  local fields = {'seq', seq, 'at', ms}
  if credited ~= lag then add_field(fields, 'lag', string.format('%d', credited)) end
  if owed_next ~= (owed or '0') then add_field(fields, 'owed', owed_next) end
  if extra.score then
    add_field(fields, 'score', extra.score)
    add_field(fields, 'time_ms', ms)
  end
  call('HSET', key, unpack(fields))
  if extra ~= NO_EXTRA then follow_up(run, extra, ms) end
  return credited
end

-- A move that fails is turned away alone. If its race isn't damaged, the failure is logged.
local function turn_away(run, failure)
  failures.isolate('a move in ' .. run, function()
    if not voiding.check(run:match('[^:]+')) then error(failure, 0) end
  end)
  return false
end

-- One node's batch of moves, with an answer for each.
function moves.append(args)
  local answers = {}
  for i, move in ipairs(args.items) do
    local is_done, answer = pcall(append, unpack(move))
    if is_done then answers[i] = answer else answers[i] = turn_away(move[1], answer) end
  end
  clock.beat()
  return answers
end

return moves
