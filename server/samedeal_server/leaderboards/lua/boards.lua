-- Reading a board. It holds each player's points, highest best. Equal points share a rank.

local db = require('storage.db')
local entries = require('leaderboards.entries')
local established = require('leaderboards.established')
local following = require('leaderboards.following')
local hooks = require('storage.hooks')
local players = require('players.players')
local ratings = require('ratings.ratings')
local refusals = require('storage.refusals')
local results = require('leaderboards.results')

local boards = {KEEP_DATED_S = entries.KEEP_DATED_S, key = entries.board_key}

function boards.rank_of(key, points) return db.call('ZCOUNT', key, '(' .. points, '+inf') + 1 end

-- A board is read through these functions, whether it is whole or cut down to a few players.
local function whole(key)
  return {
    total = function() return db.call('ZCARD', key) end,
    points_of = function(id) return db.call('ZSCORE', key, id) end,
    position_of = function(id) return db.call('ZREVRANK', key, id) end,
    rank_of = function(points) return boards.rank_of(key, points) end,
    -- Players and their points in turn.
    range = function(first, last)
      return db.call('ZRANGE', key, tostring(first), tostring(last), 'REV', 'WITHSCORES')
    end,
  }
end

local function among(key, ids)
  local on_it, texts, points, positions, ranks = {}, {}, {}, {}, {}
  for i, text in ipairs(db.call('ZMSCORE', key, unpack(ids))) do
    if text then on_it[#on_it + 1], texts[ids[i]], points[ids[i]] = ids[i], text, tonumber(text) end
  end
  table.sort(on_it, function(a, b) return points[a] > points[b] or points[a] == points[b] and a > b end)
  for i, id in ipairs(on_it) do positions[id], ranks[texts[id]] = i - 1, ranks[texts[id]] or i end
  return {
    total = function() return #on_it end,
    points_of = function(id) return texts[id] end,
    position_of = function(id) return positions[id] end,
    rank_of = function(text) return ranks[text] end,
    range = function(first, last)
      local flat = {}
      for i = first + 1, math.min(last + 1, #on_it) do
        table.insert(flat, on_it[i])
        table.insert(flat, texts[on_it[i]])
      end
      return flat
    end,
  }
end

-- With `args.followed`, only `args.player` and those whom they follow are on it.
local function open(args, name)
  local key = boards.key(args.game, args.bots, name)
  local board = args.followed and among(key, {args.player, unpack(following.of(args.player))}) or whole(key)
  board.game, board.name = args.game, name
  return board
end

local function entry(board, id, points)
  local found = {player = players.public(id), points = points, rank = board.rank_of(points)}
  if board.name == 'rating' or board.name == 'established' then
    found.rating = ratings.get(id, board.game)
  elseif board.name == 'fastest' then
    found.race = results.best_clear(id, board.game)
  else
    found.race = hooks.ask('race_on_board', board.game, board.name, id)
  end
  return found
end

local function entries_from(board, offset, limit)
  local flat, found = board.range(offset, offset + limit - 1), {}
  for i = 1, #flat, 2 do found[#found + 1] = entry(board, flat[i], flat[i + 1]) end
  return found
end

-- The best rated players who aren't established, as many as the first page has room for.
local function contenders(args, room)
  local found = {}
  for _, rated in ipairs(entries_from(open(args, 'rating'), 0, args.limit)) do
    rated.needs = established.needs(rated.player.id, args.game)
    if rated.needs and #found < room then found[#found + 1] = rated end
  end
  return found
end

-- A page of a board, and the entry of `args.player`. Each entry costs O(log n).
function boards.read_page(args)
  local board = open(args, args.board)
  local page = {offset = args.offset, total = board.total(), entries = {}}
  if args.around then
    local position = board.position_of(args.around)
    if not position then return refusals.new('not_found', 'That player is not on this board.') end
    page.offset = math.max(0, math.min(position - math.floor(args.limit / 2), page.total - args.limit))
  end
  if args.limit > 0 and page.offset < page.total then page.entries = entries_from(board, page.offset, args.limit) end
  local own_points = args.player and board.points_of(args.player)
  if own_points then page.own = entry(board, args.player, own_points) end
  if args.board == 'established' then
    if page.offset == 0 and page.total < args.limit then page.contenders = contenders(args, args.limit - page.total) end
    if args.player and players.public(args.player).bot == args.bots then
      page.needs = established.needs(args.player, args.game)
    end
  end
  return page
end

return boards
