-- uses: serving races
-- With args.node, that node hears of the race's changes from now on.
-- With args.player, the node is about to send them the board: their run is dealt, and its log
-- comes too unless the node has it (args.seq). With args.table, so do an open table's logs.

local state = race_state(args.race)
if not state then return {refused = 'no_race'} end
if args.player and not has(state.players, args.player) then return {refused = 'not_your_race'} end
if state.result then return state end
if args.node then follow(race_key(args.race), args.node) end

for id, run in pairs(state.runs) do
  local own = id == args.player and now >= tonumber(state.starts_at)
  if own and run.conn == args.conn and not run.dealt and not run.outcome then
    call('HSET', run_key(args.race, id), 'dealt', '1')
  end
  if state.ended_at or (own and tonumber(run.seq) ~= args.seq) or (args.table and state.open_table) then
    run.log = call('GET', log_key(args.race, id)) or ''
  end
  if state.ended_at then run.rating = call('HGET', player_key(id), 'rating:' .. state.game) or nil end
end
if state.ended_at then
  local secrets = get(race_key(args.race), 'solution', 'ghost_run')
  state.solution, state.ghost_run = secrets.solution, secrets.ghost_run
end
return state
