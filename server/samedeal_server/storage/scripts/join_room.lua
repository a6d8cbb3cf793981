-- uses: caller

local key = room_key(args.code)
local room = get(key, 'members', 'seats', 'live')
if not room.seats then return {refused = 'no_room'} end
if has(room.members, me) then return room_state(args.code) end
local free = room.seats - #words(room.members)
if free == 0 then return {refused = 'room_full', seats = room.seats} end
local refusal = busy(me)
if refusal then return refusal end
release(me)
hint_room(args.code)
put(key, {members = room.members .. ' ' .. me, starting = free == 1 and not room.live})
put(player_key(me), {room = args.code, waiting = true})
start_if_all_agree(args.code)
return room_state(args.code)
