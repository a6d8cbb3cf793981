-- uses: rooms
-- For a watcher, whose node hears of the room's changes from now on.

local room = room_state(args.code)
if not room then return {refused = 'no_room'} end
follow(room_key(args.code), args.node)
return room
