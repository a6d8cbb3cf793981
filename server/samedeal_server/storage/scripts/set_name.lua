-- uses: caller

local player = get(player_key(me), 'name_locked', 'room')
if player.name_locked then return {refused = 'name_locked'} end
call('HSET', player_key(me), 'name', args.name)
if player.room then hint_room(player.room) end
return public_player(me)
