-- uses: players
-- An operator's change to a player. It leaves the record of outages alone: no node is serving here.

local key = player_key(args.player)
if call('EXISTS', key) == 0 then return {refused = 'no_player'} end
if args.name then
  put(key, {name = args.name, name_locked = args.lock})
  if not args.lock then call('HDEL', key, 'name_locked') end
  local room = call('HGET', key, 'room')
  if room then hint_room(room) end
end
if args.banned then
  call('HSET', key, 'banned', '1')
  release(args.player)
  hint_player(args.player)
  local conn = call('HGET', key, 'conn')
  if conn then disconnect(conn) end
elseif args.banned == false then
  call('HDEL', key, 'banned')
end
return public_player(args.player)
