-- uses: keys serving players
-- args.plan becomes the race's hash: game, mode, seed, solution, chosen_seed, limit_ms (the clock),
-- cutoff_ms and cutoff_outcome (the clock again, or a ghost's clear), and where they apply public,
-- open_table, room, date, day, ghost (its scores over time) and ghost_run (its moves).

local FIRST_MOVE_MS, MOST_UNSETTLED = 30000, 8

-- The node's own retry: the race is there already.
if call('EXISTS', race_key(args.race)) == 1 then return {race = args.race} end

local function seat(ids)
  local race, plan, seats = args.race, args.plan, {}
  plan.starts_at = now + args.countdown_ms
  plan.down = plan.mode == 'daily' and down
  for i, id in ipairs(ids) do
    local key = player_key(id)
    local player = get(key, 'conn', 'unsettled', 'rating:' .. plan.game)
    seats[i] = {player = public_player(id), rating = player['rating:' .. plan.game]}
    put(run_key(race, id), {conn = player.conn, seq = 0, at = 0, score = 1, time_ms = 0})
    local unsettled = words(player.unsettled)
    table.insert(unsettled, race)
    if #unsettled > MOST_UNSETTLED then table.remove(unsettled, 1) end
    leave_queue(id)
    call('HDEL', key, 'rematch', 'waiting')
    put(key, {race = race, latest = race, unsettled = table.concat(unsettled, ' ')})
    remember(id)
    hint_player(id)
  end
  plan.seats, plan.players, plan.running, plan.long = cjson.encode(seats), table.concat(ids, ' '), #ids, long_outages
  put(race_key(race), plan)

  local cutoff = plan.starts_at + plan.cutoff_ms
  if plan.down then
    call('ZADD', 'sd:due:service', cutoff - down, 'clock:' .. race)
  else
    call('ZADD', 'sd:due:wall', cutoff, 'clock:' .. race)
  end
  if plan.mode == 'ranked' then
    call('ZADD', 'sd:due:service', plan.starts_at - down + FIRST_MOVE_MS, 'idle:' .. race)
  end
  call('ZADD', 'sd:unfinished', plan.starts_at, race)
  if plan.public then
    call('ZADD', 'sd:live', plan.starts_at, race)
    call('ZADD', 'sd:live:' .. plan.game, plan.starts_at, race)
  end
  beat()
  return {race = race}
end
