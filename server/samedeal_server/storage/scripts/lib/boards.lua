-- uses: keys
-- A board holds each player's merit, highest best. Equal merits share a rank.

local function rank_of(key, merit) return call('ZCOUNT', key, '(' .. merit, '+inf') + 1 end

local function streak_of(id, game)
  local streak = words(call('HGET', player_key(id), 'streak:' .. game) or '0 0 0')
  return {day = tonumber(streak[1]), length = tonumber(streak[2]), best = tonumber(streak[3])}
end

local function post_fastest(game, id, bot)
  local best = call('ZRANGE', clears_key(game, id), 0, 0, 'WITHSCORES')[2]
  local key = board_key(game, bot, 'fastest')
  if best then call('ZADD', key, -best, id) else call('ZREM', key, id) end
end
