-- uses: keys serving runs
-- Store one node's batch of moves. Returns the positions, from 0, of those turned away.

local refused = {}

for i, entry in ipairs(args.moves) do
  local race, id, conn, seq, move, score, outcome = unpack(entry)
  local name = race .. ':' .. id
  local key = 'sd:run:' .. name
  local holder, stored, last, at, best, ended, starts_at, cutoff_ms, down_at_start, open_table = unpack(call(
    'HMGET', key, 'conn', 'seq', 'last', 'at', 'score', 'outcome', 'starts_at', 'cutoff_ms', 'down', 'open_table'
  ))

  if holder ~= conn then
    refused[#refused + 1] = i - 1
  elseif stored == seq and last == move then
    -- The node's own retry of a move that was stored. Its followers missed the first answer.
    hint_followers(race_key(race), 'race', race)
  elseif ended or stored + 1 ~= seq + 0 then
    refused[#refused + 1] = i - 1
  else
    local ms = math.max(elapsed(starts_at, down_at_start), at + 0)
    if ms >= cutoff_ms + 0 then
      run_out(race)
      refused[#refused + 1] = i - 1
    else
      ms = string.format('%d', ms)
      call('APPEND', 'sd:log:' .. name, move .. '@' .. ms .. ' ')
      if score > best + 0 then
        call('HSET', key, 'seq', seq, 'last', move, 'at', ms, 'score', string.format('%d', score), 'time_ms', ms)
        local nodes = call('HGET', race_key(race), 'nodes')
        -- The node tells its own followers.
        if nodes ~= args.node then
          for _, node in ipairs(without(nodes, args.node)) do hint(node, 'rise', race, id, score) end
        end
      else
        call('HSET', key, 'seq', seq, 'last', move, 'at', ms)
      end
      if open_table then hint_followers(race_key(race), 'table', race) end
      if outcome ~= '' then
        end_run(race, id, outcome)
        local ids = players_of(race)
        if outcome == 'cleared' and #ids == 2 then end_run(race, ids[ids[1] == id and 2 or 1], 'beaten') end
      end
    end
  end
end
beat()
return refused
