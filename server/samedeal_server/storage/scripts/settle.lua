-- uses: keys serving players boards
-- Write a race's result, ratings, boards and histories, once. The node has done the arithmetic.

local HISTORY, CLEARS = 1000, 10
-- A run outlasts its race a little, so that the retry of its last move is still recognised.
local KEEP_RUN_S, TAIL_BYTES = 60, 32

local key = race_key(args.race)
local race = get(key, 'game', 'date', 'ended_at', 'result')
if race.result then return {settled = false} end
if not race.ended_at then return {refused = 'stale'} end
local rating_field = 'rating:' .. race.game
for _, run in ipairs(args.runs) do
  local stored = call('HGET', player_key(run.player), rating_field) or nil
  if run.rating and stored ~= run.rating.was then return {refused = 'stale'} end
end

local function post(run, bot)
  local id = run.player
  if run.rating then call('ZADD', board_key(race.game, bot, 'rating'), run.rating.merit, id) end
  if run.clear_ms then
    call('ZADD', clears_key(race.game, id), run.clear_ms, args.race)
    call('ZREMRANGEBYRANK', clears_key(race.game, id), CLEARS, -1)
    post_fastest(race.game, id, bot)
  end
  if run.daily_merit then
    for _, board in ipairs({'daily:' .. race.date, 'season:' .. race.date:sub(1, 7)}) do
      call('ZINCRBY', board_key(race.game, bot, board), run.daily_merit, id)
      call('EXPIRE', board_key(race.game, bot, board), KEEP_DAILY_S)
    end
  end
end

for _, run in ipairs(args.runs) do
  local id = run.player
  local player = get(player_key(id), 'bot', 'banned', 'unsettled')
  put(player_key(id), {
    unsettled = table.concat(without(player.unsettled, args.race), ' '),
    [rating_field] = run.rating and run.rating.now,
  })
  if not player.banned then post(run, player.bot) end
  call('LPUSH', 'sd:history:' .. id, run.history)
  call('LTRIM', 'sd:history:' .. id, 0, HISTORY - 1)
  call('HSET', run_key(args.race, id), 'tail', call('GETRANGE', log_key(args.race, id), -TAIL_BYTES, -1))
  call('DEL', log_key(args.race, id))
  call('EXPIRE', run_key(args.race, id), KEEP_RUN_S)
end
hint_followers(key, 'race', args.race)
put(key, {result = args.result, record = args.record})
call('HDEL', key, 'solution', 'nodes', 'running', 'cutoff_ms', 'cutoff_outcome', 'long', 'public', 'ghost', 'ghost_run')
call('EXPIRE', key, args.keep_s)
call('ZREM', 'sd:due:wall', 'settle:' .. args.race)
return {settled = true}
