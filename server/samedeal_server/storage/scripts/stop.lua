-- uses: caller

local race = get(race_key(args.race), 'players', 'starts_at', 'cutoff_ms', 'down')
if not has(race.players, me) then return {refused = 'not_your_race'} end
if now < tonumber(race.starts_at) then return {refused = 'not_started'} end
if race.cutoff_ms and elapsed(race.starts_at, race.down) >= tonumber(race.cutoff_ms) then run_out(args.race) end
if not end_run(args.race, me, 'stopped') then return {refused = 'run_over'} end
return {score = tonumber(call('HGET', run_key(args.race, me), 'score'))}
