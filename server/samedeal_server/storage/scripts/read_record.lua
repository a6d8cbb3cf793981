-- uses: serving races

local race = get(race_key(args.race), 'game', 'mode', 'date', 'day', 'record')
if not race.game then return {refused = 'no_race'} end
if race.mode == 'daily' and daily_is_open(race.game, race.date, race.day) then return {refused = 'daily_open'} end
if not race.record then return {refused = 'unfinished'} end
return {record = race.record}
