-- Reading a board. It holds each player's points, highest best. Equal points share a rank.

local db = require('storage.db')
local entries = require('leaderboards.entries')
local established = require('leaderboards.established')
local hooks = require('storage.hooks')
local players = require('players.players')
local ratings = require('ratings.ratings')
local refusals = require('storage.refusals')
local results = require('leaderboards.results')

local boards = {KEEP_DATED_S = entries.KEEP_DATED_S, key = entries.board_key}

function boards.rank_of(key, points) return db.call('ZCOUNT', key, '(' .. points, '+inf') + 1 end

local function entry(args, board, id, points)
  local key = boards.key(args.game, args.bots, board)
  local found = {player = players.public(id), points = points, rank = boards.rank_of(key, points)}
  if board == 'rating' or board == 'established' then
    found.rating = ratings.get(id, args.game)
  elseif board == 'fastest' then
    found.race = results.best_clear(id, args.game)
  else
    found.race = hooks.ask('race_on_board', args.game, board, id)
  end
  return found
end

local function entries_from(args, board, offset)
  local key, found = boards.key(args.game, args.bots, board), {}
  local flat = db.call('ZRANGE', key, tostring(offset), tostring(offset + args.limit - 1), 'REV', 'WITHSCORES')
  for i = 1, #flat, 2 do found[#found + 1] = entry(args, board, flat[i], flat[i + 1]) end
  return found
end

-- The best rated players who aren't established, as many as the first page has room for.
local function contenders(args, room)
  local found = {}
  for _, rated in ipairs(entries_from(args, 'rating', 0)) do
    rated.needs = established.needs(rated.player.id, args.game)
    if rated.needs and #found < room then found[#found + 1] = rated end
  end
  return found
end

-- A page of a board, and the entry of `args.player`. Each entry costs O(log n).
function boards.read_page(args)
  local key = boards.key(args.game, args.bots, args.board)
  local page = {offset = args.offset, total = db.call('ZCARD', key), entries = {}}
  if args.around then
    local position = db.call('ZREVRANK', key, args.around)
    if not position then return refusals.new('not_found', 'That player is not on this board.') end
    page.offset = math.max(0, math.min(position - math.floor(args.limit / 2), page.total - args.limit))
  end
  if args.limit > 0 and page.offset < page.total then page.entries = entries_from(args, args.board, page.offset) end
  local own_points = args.player and db.call('ZSCORE', key, args.player)
  if own_points then page.own = entry(args, args.board, args.player, own_points) end
  if args.board == 'established' then
    if page.offset == 0 and page.total < args.limit then page.contenders = contenders(args, args.limit - page.total) end
    if args.player and players.public(args.player).bot == args.bots then
      page.needs = established.needs(args.player, args.game)
    end
  end
  return page
end

return boards
