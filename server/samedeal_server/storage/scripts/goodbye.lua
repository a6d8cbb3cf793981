-- uses: serving players

local id = disconnect(args.conn)
if id and args.for_good and call('HEXISTS', player_key(id), 'race') == 0 then leave_room(id) end
return {}
