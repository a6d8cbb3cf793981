-- uses: keys serving players
-- Make this connection the player's only one, making the player first if args.new says so.

local CLOCK_SLACK_MS = 1000

if not leased(node_of(args.conn)) then return {refused = 'stale'} end
local id = call('GET', 'sd:token:' .. args.token)
if not id then
  if not args.new then return {refused = 'bad_token'} end
  id = args.new.id
  call('SET', 'sd:token:' .. args.token, id)
  put(player_key(id), {name = args.new.name, bot = args.new.bot, token = args.token, created_at = now})
end

local key = player_key(id)
local player = get(key, 'conn', 'since', 'race', 'banned', 'name_locked', 'name', 'room')
if player.banned then return {refused = 'banned'} end
local since = tonumber(player.since or 0)
if player.conn ~= args.conn then
  -- A hello that was held up on its way here must not unseat one that was sent after it.
  if player.conn and args.asked_at + CLOCK_SLACK_MS < since then return {refused = 'stale'} end
  if player.conn then
    hint_player(id)
    disconnect(player.conn)
  end
  since = math.max(args.asked_at, since + 1)
  put(key, {conn = args.conn, since = since})
  call('HSET', 'sd:present:' .. node_of(args.conn), args.conn, id)
  call('ZREM', 'sd:due:service', 'gone:' .. id)
  if player.race then call('HSET', run_key(player.race, id), 'conn', args.conn) end
  remember(id)
end
if args.name and args.name ~= player.name and not player.name_locked then
  call('HSET', key, 'name', args.name)
  if player.room then hint_room(player.room) end
end
return {player = public_player(id), since = since}
