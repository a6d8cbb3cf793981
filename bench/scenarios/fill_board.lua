-- Put players FIRST to LAST, and the real player ME, on GAME's rating board, as settling would.
-- Ratings are whole numbers in a bell curve, so thousands of players share each rank.

local game, first, last, me = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4]

local function rate(id, rating)
  local skill = 25 + (rating - 1500) / 60
  redis.call('HSET', 'sd:player:' .. id, 'name', id, 'rating:' .. game, skill .. ' 2.5 30')
  redis.call('ZADD', 'sd:board:' .. game .. ':humans:rating', rating, id)
end

math.randomseed(first + 1)
for number = first, last do
  rate(string.format('bench%07d', number), 900 + math.random(400) + math.random(400) + math.random(400))
end
rate(me, 1500)
