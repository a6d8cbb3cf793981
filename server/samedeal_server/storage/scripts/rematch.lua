-- uses: caller

local race = get(race_key(args.race), 'players', 'room', 'ended_at')
if not has(race.players, me) then return {refused = 'not_your_race'} end
if not args.wanted then
  if call('HGET', player_key(me), 'rematch') == args.race then withdraw_rematch(me) end
  return {offers = rematch_offers(args.race)}
end

local player = get(player_key(me), 'latest', 'room')
if #words(race.players) < 2 then return {refused = 'no_opponent'} end
if not race.ended_at then return {refused = 'race_goes_on'} end
local refusal = busy(me)
if refusal then return refusal end
if player.latest ~= args.race or player.room ~= race.room then return {refused = 'moved_on'} end
call('HSET', player_key(me), 'rematch', args.race)
for _, id in ipairs(words(race.players)) do hint_player(id) end
if race.room then start_if_all_agree(race.room) end
return {offers = rematch_offers(args.race)}
