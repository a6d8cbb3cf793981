-- The whole field of a daily.

local boards = require('leaderboards.boards')
local db = require('storage.db')

local field = {}

-- For each of `args.ceilings`, how many results have no more points than that; and the rank of
-- `args.player`. Each costs O(log n).
function field.read_counts(args)
  local key, at_most = boards.key(args.game, args.bots, 'daily:' .. args.date), {}
  for i, points in ipairs(args.ceilings) do at_most[i] = db.call('ZCOUNT', key, '-inf', points) end
  local own = args.player and db.call('ZSCORE', key, args.player)
  return {at_most = at_most, rank = own and boards.rank_of(key, own) or nil}
end

return field
