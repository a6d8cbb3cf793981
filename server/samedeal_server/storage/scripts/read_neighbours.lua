-- uses: keys serving
-- A waiting player's ticket and the nearest others by rating: O(log n) whatever the queue's size.

local EACH_SIDE = 3

local player = get(player_key(args.player), 'queue', 'ticket', 'conn')
if player.conn ~= args.conn or not player.queue or player.queue:match('^[^:]+') ~= args.game then
  return {now = now}
end
local key = 'sd:queue:' .. player.queue
local rating = call('ZSCORE', key, player.ticket)

local function ticket(text, its_rating)
  local since, id = text:match('^(%d+):(.+)')
  return {text = text, since = since, player = id, rating = its_rating}
end

-- A killed node's subscription goes at once, seconds before its lease does.
local function present(id)
  local node = node_of(call('HGET', player_key(id), 'conn'))
  return leased(node) and call('PUBSUB', 'NUMSUB', 'sd:node:' .. node)[2] > 0
end

local others = {}
for _, side in ipairs({
  call('ZRANGEBYSCORE', key, rating, '+inf', 'WITHSCORES', 'LIMIT', 0, EACH_SIDE + 1),
  call('ZREVRANGEBYSCORE', key, '(' .. rating, '-inf', 'WITHSCORES', 'LIMIT', 0, EACH_SIDE),
}) do
  for i = 1, #side, 2 do
    local other = ticket(side[i], side[i + 1])
    if other.player ~= args.player and present(other.player) then others[#others + 1] = other end
  end
end
return {now = now, own = ticket(player.ticket, rating), others = others}
