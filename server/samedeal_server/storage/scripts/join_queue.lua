-- uses: caller

local player = get(player_key(me), 'queue', 'bot')
local wanted = pool(args.game, player.bot)
if player.queue == wanted then return {} end
local refusal = busy(me)
if refusal then return refusal end
release(me)
-- Tickets of equal rating sort by age.
local ticket = now .. ':' .. me
call('ZADD', 'sd:queue:' .. wanted, args.rating, ticket)
put(player_key(me), {queue = wanted, ticket = ticket})
return {}
