-- uses: keys serving runs
-- Store one node's batch of moves. Returns the positions, from 0, of those turned away.
--
-- Every move pays for each string and call here. So the race's terms, which never change, come from
-- the node, and what few moves have is in `news`: score, outcome, down and open_table.

local NO_NEWS = {}
local refused = {}

local function just_stored(name, move, at)
  local entry = ' ' .. move .. '@' .. at .. ' '
  local tail = call('HGET', 'sd:run:' .. name, 'tail') or call('GETRANGE', 'sd:log:' .. name, -#entry, -1)
  return (' ' .. tail):sub(-#entry) == entry
end

local function tell(name, news)
  local race, id = name:match('(.+):(.+)')
  if news.score then
    local nodes = call('HGET', race_key(race), 'nodes')
    -- The node tells its own followers.
    if nodes ~= args.node then
      for _, node in ipairs(without(nodes, args.node)) do hint(node, 'rise', race, id, news.score + 0) end
    end
  end
  if news.open_table then hint_followers(race_key(race), 'table', race) end
  if news.outcome then
    end_run(race, id, news.outcome)
    local ids = players_of(race)
    if news.outcome == 'cleared' and #ids == 2 then end_run(race, ids[ids[1] == id and 2 or 1], 'beaten') end
  end
end

for i, entry in ipairs(args.moves) do
  local name, conn, before, seq, move, starts_at, cutoff_ms, news = unpack(entry)
  news = news or NO_NEWS
  local key = 'sd:run:' .. name
  local holder, stored, at, ended = unpack(call('HMGET', key, 'conn', 'seq', 'at', 'outcome'))

  if holder == conn and stored == before and not ended then
    local ms = math.max(elapsed(starts_at, news.down), at + 0)
    if ms < cutoff_ms then
      ms = string.format('%d', ms)
      call('APPEND', 'sd:log:' .. name, move .. '@' .. ms .. ' ')
      if news.score then
        call('HSET', key, 'seq', seq, 'at', ms, 'score', news.score, 'time_ms', ms)
      else
        call('HSET', key, 'seq', seq, 'at', ms)
      end
      if news ~= NO_NEWS then tell(name, news) end
    else
      run_out(name:match('[^:]+'))
      refused[#refused + 1] = i - 1
    end
  elseif holder == conn and stored == seq and just_stored(name, move, at) then
    -- The node's own retry of a move that was stored. Its followers missed the first answer.
    local race = name:match('[^:]+')
    hint_followers(race_key(race), 'race', race)
  else
    refused[#refused + 1] = i - 1
  end
end
beat()
return refused
