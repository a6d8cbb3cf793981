-- The queues for rated races. A player's hash has `queue` (its POOL) and `ticket` while they wait,
-- and `no_shows` and `no_show_at` once they have let a rated race go without a move.
--
-- sd:queue:POOL  zset  ticket ("since:player") -> rating; POOL is GAME:humans or GAME:bots

local clock = require('storage.clock')
local db = require('storage.db')
local nodes = require('storage.nodes')
local players = require('players.players')
local presence = require('players.presence')
local ratings = require('ratings.ratings')
local refusals = require('storage.refusals')
local seating = require('races.seating')

local NEIGHBOURS_EACH_SIDE = 3

local queue = {}

local function queue_key(pool) return 'sd:queue:' .. pool end

function queue.game_of(id)
  local pool = db.call('HGET', players.key(id), 'queue')
  return pool and pool:match('^[^:]+') or nil
end

function queue.remove(id)
  local player = db.get(players.key(id), 'queue', 'ticket')
  if not player.queue then return end
  db.call('ZREM', queue_key(player.queue), player.ticket)
  db.call('HDEL', players.key(id), 'queue', 'ticket')
end

-- What the node needs to know before it queues a player.
function queue.read_applicant(args)
  local player = db.get(players.key(args.player), 'no_shows', 'no_show_at')
  player.now, player.rating = clock.now, ratings.get(args.player, args.game)
  return player
end

queue.join = presence.as_player(function(me, args)
  if queue.game_of(me) == args.game then return {} end
  local refusal = presence.make_free(me)
  if refusal then return refusal end
  local pool = args.game .. (players.public(me).bot and ':bots' or ':humans')
  -- Tickets of equal rating sort by age.
  local ticket = clock.now .. ':' .. me
  db.call('ZADD', queue_key(pool), args.rating, ticket)
  db.put(players.key(me), {queue = pool, ticket = ticket})
  return {}
end)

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
  local player = db.get(players.key(args.player), 'queue', 'ticket', 'conn')
  if player.conn ~= args.conn or queue.game_of(args.player) ~= args.game then return {now = clock.now} end
  local key = queue_key(player.queue)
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
  return {now = clock.now, own = parse_ticket(player.ticket, rating), others = others}
end

queue.seat_pair = seating.once(function(args)
  local ids = {}
  for i, ticket in ipairs(args.tickets) do
    ids[i] = parse_ticket(ticket).player
    local still_waits = db.call('HGET', players.key(ids[i]), 'ticket') == ticket
    if not still_waits or queue.game_of(ids[i]) ~= args.plan.game then return refusals.stale() end
  end
  return seating.seat(args, ids)
end)

return queue
