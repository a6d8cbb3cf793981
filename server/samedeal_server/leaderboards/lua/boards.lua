-- A board holds each player's points, highest best. Equal points share a rank.
--
-- sd:board:POOL:BOARD    zset  player -> points; POOL is GAME:humans or GAME:bots, and BOARD is
--                              rating, fastest, daily:DATE or season:MONTH
-- sd:clears:GAME:PLAYER  zset  race -> time_ms, the best ten

local db = require('storage.db')
local hooks = require('storage.hooks')
local players = require('players.players')
local ratings = require('ratings.ratings')
local refusals = require('storage.refusals')

local boards = {KEEP_DATED_S = 732 * 86400}

function boards.key(game, bot, board)
  return 'sd:board:' .. game .. (bot and ':bots:' or ':humans:') .. board
end

function boards.clears_key(game, id) return 'sd:clears:' .. game .. ':' .. id end

function boards.rank_of(key, points) return db.call('ZCOUNT', key, '(' .. points, '+inf') + 1 end

-- Put the player's best clear on `fastest`, or take them off it if they have none.
function boards.update_fastest(game, id, bot)
  local best = db.call('ZRANGE', boards.clears_key(game, id), 0, 0, 'WITHSCORES')[2]
  local key = boards.key(game, bot, 'fastest')
  if best then db.call('ZADD', key, -best, id) else db.call('ZREM', key, id) end
end

-- A page of a board, and the entry of `args.player`. Each entry costs O(log n).
function boards.read_page(args)
  local key = boards.key(args.game, args.bots, args.board)

  local function entry(id, points)
    local found = {player = players.public(id), points = points, rank = boards.rank_of(key, points)}
    if args.board == 'rating' then
      found.rating = ratings.get(id, args.game)
    elseif args.board == 'fastest' then
      found.race = db.call('ZRANGE', boards.clears_key(args.game, id), 0, 0)[1]
    else
      found.race = hooks.ask('race_on_board', args.game, args.board, id)
    end
    return found
  end

  local page = {offset = args.offset, total = db.call('ZCARD', key), entries = {}}
  if args.around then
    local position = db.call('ZREVRANK', key, args.around)
    if not position then return refusals.new('not_found', 'That player is not on this board.') end
    page.offset = math.max(0, math.min(position - math.floor(args.limit / 2), page.total - args.limit))
  end
  if args.limit > 0 and page.offset < page.total then
    local last = page.offset + args.limit - 1
    local flat = db.call('ZRANGE', key, tostring(page.offset), tostring(last), 'REV', 'WITHSCORES')
    for i = 1, #flat, 2 do page.entries[#page.entries + 1] = entry(flat[i], flat[i + 1]) end
  end
  local own_points = args.player and db.call('ZSCORE', key, args.player)
  if own_points then page.own = entry(args.player, own_points) end
  return page
end

return boards
