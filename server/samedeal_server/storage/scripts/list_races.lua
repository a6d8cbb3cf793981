-- uses: serving races

local key = args.game and 'sd:live:' .. args.game or 'sd:live'
local races = {}
for _, race in ipairs(call('ZRANGE', key, 0, args.limit - 1, 'REV')) do races[#races + 1] = race_state(race) end
return {total = call('ZCARD', key), races = races}
