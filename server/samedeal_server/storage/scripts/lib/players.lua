-- uses: keys clock hints runs rooms
-- What a player is engaged in, and how each engagement ends.

local GONE_MS = 60000
-- A player outlasts the daily and season boards that name them.
local KEEP_GUEST_MS, KEEP_PLAYER_MS, KEEP_DAILY_S = 30 * DAY_MS, 800 * DAY_MS, 732 * 86400

local function remember(id)
  local raced = call('HEXISTS', player_key(id), 'latest') == 1
  call('ZADD', 'sd:players', now + (raced and KEEP_PLAYER_MS or KEEP_GUEST_MS), id)
end

local function leave_queue(id)
  local player = get(player_key(id), 'queue', 'ticket')
  if not player.queue then return end
  call('ZREM', 'sd:queue:' .. player.queue, player.ticket)
  call('HDEL', player_key(id), 'queue', 'ticket')
end

local function rematch_offers(race)
  local offers = {}
  for _, id in ipairs(players_of(race)) do
    if call('HGET', player_key(id), 'rematch') == race then offers[#offers + 1] = id end
  end
  return offers
end

local function withdraw_rematch(id)
  local race = call('HGET', player_key(id), 'rematch')
  if not race then return end
  call('HDEL', player_key(id), 'rematch')
  for _, other in ipairs(players_of(race)) do hint_player(other) end
end

-- The refusal for a player who can't start something else now, if there is one.
local function busy(id)
  local player = get(player_key(id), 'race', 'queue', 'waiting')
  if player.race and call('HGET', race_key(player.race), 'mode') ~= 'practice' then
    return {refused = 'running', race = player.race}
  end
  if player.queue then return {refused = 'queued'} end
  if player.waiting then return {refused = 'in_room'} end
end

-- Drop everything that a player holds: for one who isn't busy, only what yields to a new start.
local function release(id)
  local race = call('HGET', player_key(id), 'race')
  if race then end_run(race, id, 'stopped') end
  leave_queue(id)
  withdraw_rematch(id)
  leave_room(id)
end

-- Nothing changes for a connection that has been replaced. Returns the player otherwise.
local function disconnect(conn)
  local present = 'sd:present:' .. node_of(conn)
  local id = call('HGET', present, conn)
  call('HDEL', present, conn)
  if not id or call('HGET', player_key(id), 'conn') ~= conn then return end
  call('HDEL', player_key(id), 'conn')
  leave_queue(id)
  withdraw_rematch(id)
  local player = get(player_key(id), 'race', 'room')
  if player.race or player.room then call('ZADD', 'sd:due:service', now - down + GONE_MS, 'gone:' .. id) end
  return id
end
