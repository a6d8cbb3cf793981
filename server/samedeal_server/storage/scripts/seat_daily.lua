-- uses: seating caller boards

local plan = args.plan
local key, tried = daily_key(plan.game, plan.date), tried_key(plan.game, plan.date)
if math.floor(now / DAY_MS) ~= plan.day or call('HGET', key, 'seed') ~= plan.seed then return {refused = 'stale'} end
local attempt = call('HGET', tried, me)
if attempt then return {refused = 'already_played', race = attempt} end
local refusal = busy(me)
if refusal then return refusal end
release(me)

call('HSET', tried, me, args.race)
call('EXPIRE', tried, KEEP_DAILY_S)
call('HINCRBY', key, 'running', 1)
local streak = streak_of(me, plan.game)
plan.streak = streak.day == plan.day - 1 and streak.length + 1 or 1
call('HSET', player_key(me), 'streak:' .. plan.game, plan.day .. ' ' .. plan.streak .. ' ' .. math.max(plan.streak, streak.best))
return seat({me})
