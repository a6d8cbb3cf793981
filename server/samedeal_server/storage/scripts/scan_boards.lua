-- One step of taking a player off every board.

local found = redis.call('SCAN', args.cursor, 'MATCH', 'sd:board:*', 'COUNT', 1000)
for _, key in ipairs(found[2]) do redis.call('ZREM', key, args.player) end
return {cursor = found[1]}
