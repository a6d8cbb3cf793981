-- uses: caller

local refusal = busy(me)
if refusal then return refusal end
if call('EXISTS', room_key(args.code)) == 1 then return {refused = 'stale'} end
release(me)
args.room.members = me
put(room_key(args.code), args.room)
put(player_key(me), {room = args.code, waiting = true})
return room_state(args.code)
