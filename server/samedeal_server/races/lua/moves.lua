-- Storing moves. Every move pays for each string and call here, so the race's terms, which never
-- change, come with the move, and what few moves have is kept apart in `extra`.

local clock = require('storage.clock')
local db = require('storage.db')
local endings = require('races.endings')
local notify = require('storage.notify')
local races = require('races.races')

local call = db.call
local NO_EXTRA = {}

local moves = {}

local function is_last_stored(run, move, at)
  local entry = ' ' .. move .. '@' .. at .. ' '
  local tail = call('HGET', 'sd:run:' .. run, 'tail') or call('GETRANGE', 'sd:log:' .. run, -#entry, -1)
  return (' ' .. tail):sub(-#entry) == entry
end

local function end_by_move(race, id, outcome)
  endings.end_run(race, id, outcome)
  local ids = races.players_of(race)
  if outcome == 'cleared' and #ids == 2 and races.has_flag(race, 'clear_beats') then
    endings.end_run(race, ids[ids[1] == id and 2 or 1], 'beaten')
  end
end

local function follow_up(run, extra)
  local race, id = run:match('(.+):(.+)')
  if extra.score then
    local nodes = call('HGET', races.key(race), 'nodes')
    -- The node that sent the move tells its own connections.
    if nodes ~= THIS_NODE then
      for _, node in ipairs(db.words_without(nodes, THIS_NODE)) do
        notify.node(node, 'score', race, id, tonumber(extra.score))
      end
    end
  end
  if extra.open_table then notify.subscribers(races.key(race), 'table', race) end
  if extra.outcome then end_by_move(race, id, extra.outcome) end
end

-- The arguments are those of `MoveLog.append`. Returns whether the move is stored.
local function append(run, conn, seq_before, seq, move, starts_at, cutoff_ms, extra)
  extra = extra or NO_EXTRA
  local key = 'sd:run:' .. run
  local holder, stored_seq, at, outcome = unpack(call('HMGET', key, 'conn', 'seq', 'at', 'outcome'))
  if holder ~= conn then return false end

  if stored_seq == seq and is_last_stored(run, move, at) then
    -- This is the node's retry, so the race's subscribers may have missed the move.
    local race = run:match('[^:]+')
    notify.subscribers(races.key(race), 'race', race)
    return true
  end
  if stored_seq ~= seq_before or outcome then return false end

  local ms = math.max(endings.elapsed(starts_at, extra.down), at + 0)
  if ms >= cutoff_ms then
    endings.run_out(run:match('[^:]+'))
    return false
  end
  ms = string.format('%d', ms)
  call('APPEND', 'sd:log:' .. run, move .. '@' .. ms .. ' ')
  if extra.score then
    call('HSET', key, 'seq', seq, 'at', ms, 'score', extra.score, 'time_ms', ms)
  else
    call('HSET', key, 'seq', seq, 'at', ms)
  end
  if extra ~= NO_EXTRA then follow_up(run, extra) end
  return true
end

-- One node's batch of moves, with an answer for each.
function moves.append(args)
  local answers = {}
  for i, move in ipairs(args.items) do answers[i] = append(unpack(move)) end
  clock.beat()
  return answers
end

return moves
