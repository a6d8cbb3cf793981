-- The queues for rated races. A player's hash has `queue` (POOLs, with spaces between) and `ticket`
-- while they wait, and `no_shows` and `no_show_at` once they have let a rated race go without a move.
--
-- sd:queue:POOL  zset  ticket ("since:player") -> rating; POOL is GAME:humans or GAME:bots

local clock = require('storage.clock')
local db = require('storage.db')
local hooks = require('storage.hooks')
local nodes = require('storage.nodes')
local players = require('players.players')
local presence = require('players.presence')
local ratings = require('ratings.ratings')
local refusals = require('storage.refusals')
local seating = require('races.seating')

local NEIGHBOURS_EACH_SIDE = 3

local queue = {}

local function queue_key(pool) return 'sd:queue:' .. pool end

-- The games that a player waits for, in the order asked, and the POOL of each.
function queue.games_of(id)
  local games, pools = {}, {}
  for pool, game in (db.call('HGET', players.key(id), 'queue') or ''):gmatch('(([^: ]+):%S+)') do
    games[#games + 1], pools[game] = game, pool
  end
  return games, pools
end

local function pool_of(id, game)
  local _, pools = queue.games_of(id)
  return pools[game]
end

function queue.remove(id)
  local player = db.get(players.key(id), 'queue', 'ticket')
  if not player.queue then return end
  for pool in player.queue:gmatch('%S+') do
    db.call('ZREM', queue_key(pool), player.ticket)
  end
  db.call('HDEL', players.key(id), 'queue', 'ticket')
  hooks.run('player_unqueued', id)
end

-- What the node needs to know before it queues a player.
function queue.read_applicant(args)
  local player = db.get(players.key(args.player), 'no_shows', 'no_show_at')
  player.now, player.ratings = clock.now, {}
  for _, game in ipairs(args.games) do
    player.ratings[game] = ratings.get(args.player, game)
  end
  return player
end

queue.join = presence.as_player(function(me, args)
  local waiting_for = queue.games_of(me)
  if table.concat(waiting_for, ' ') == table.concat(args.games, ' ') then return {} end
  if args.replace then queue.remove(me) end
  local refusal = presence.why_busy(me)
  if refusal then return refusal end
  -- Tickets of equal rating sort by age.
  local ticket, kind, pools = clock.now .. ':' .. me, players.public(me).bot and ':bots' or ':humans', {}
  for i, game in ipairs(args.games) do
    pools[i] = game .. kind
    db.call('ZADD', queue_key(pools[i]), args.ratings[game], ticket)
  end
  db.put(players.key(me), {queue = table.concat(pools, ' '), ticket = ticket})
  hooks.run('player_queued', me)
  return {}
end)

-- How many wait for each of these games, besides the player who asks.
function queue.read_sizes(args)
  local queues = {}
  for i, game in ipairs(args.games) do
    local own = args.player and pool_of(args.player, game)
    local function size(pool) return db.call('ZCARD', queue_key(pool)) - (pool == own and 1 or 0) end
    queues[i] = {game = game, people = size(game .. ':humans'), bots = size(game .. ':bots')}
  end
  return {queues = queues}
end

queue.leave = presence.as_player(function(me)
  queue.remove(me)
  return {}
end)

local function parse_ticket(text, rating)
  local since, id = text:match('^(%d+):(.+)')
  return {text = text, since = since, player = id, rating = rating}
end

-- A waiting player's ticket and the nearest others by rating: O(log n) whatever the queue's size.
function queue.read_neighbours(args)
  local player, pool = db.get(players.key(args.player), 'ticket', 'conn'), pool_of(args.player, args.game)
  if player.conn ~= args.conn or not pool then return {now = clock.now} end
  local key = queue_key(pool)
  local rating = db.call('ZSCORE', key, player.ticket)
  local others = {}
  for _, side in ipairs({
    db.call('ZRANGEBYSCORE', key, rating, '+inf', 'WITHSCORES', 'LIMIT', 0, NEIGHBOURS_EACH_SIDE + 1),
    db.call('ZREVRANGEBYSCORE', key, '(' .. rating, '-inf', 'WITHSCORES', 'LIMIT', 0, NEIGHBOURS_EACH_SIDE),
  }) do
    for i = 1, #side, 2 do
      local other = parse_ticket(side[i], side[i + 1])
      if other.player ~= args.player and nodes.is_listening(presence.node_of(presence.connection_of(other.player))) then
        others[#others + 1] = other
      end
    end
  end
  local of_bots = pool:find(':bots$') ~= nil
  return {now = clock.now, own = parse_ticket(player.ticket, rating), others = others, of_bots = of_bots}
end

-- Two tickets, or one whose opponent is the ghost in the plan.
queue.seat = seating.once(function(args)
  local ids = {}
  for i, ticket in ipairs(args.tickets) do
    ids[i] = parse_ticket(ticket).player
    local still_waits = db.call('HGET', players.key(ids[i]), 'ticket') == ticket
    if not still_waits or not pool_of(ids[i], args.plan.game) then return refusals.stale() end
  end
  return seating.seat(args, ids)
end)

return queue
