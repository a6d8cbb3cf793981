-- uses: keys serving runs players
-- A day's deal. The first one offered is kept, so a change of solver can't change a day's deal.

local key = daily_key(args.game, args.date)
if args.deal and call('HSETNX', key, 'seed', args.deal.seed) == 1 then
  call('HSET', key, 'solution', args.deal.solution)
  call('EXPIRE', key, KEEP_DAILY_S)
end
call('SET', 'sd:secret', args.secret, 'NX')
local daily = get(key, 'seed', 'solution')
daily.open, daily.secret = daily_is_open(args.game, args.date, args.day), call('GET', 'sd:secret')
return daily
