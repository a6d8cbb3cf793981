-- uses: keys
-- One step through the results of all the races that are kept.

local found = call('SCAN', args.cursor, 'MATCH', 'sd:race:*', 'COUNT', 1000)
local races = {}
for _, key in ipairs(found[2]) do
  local race = get(key, 'game', 'mode', 'ended_at', 'result')
  race.race = key:sub(#'sd:race:' + 1)
  if race.result then races[#races + 1] = race end
end
return {cursor = found[1], races = races}
