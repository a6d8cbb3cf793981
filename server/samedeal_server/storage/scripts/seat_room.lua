-- uses: seating

local code = args.plan.room
local room = get(room_key(code), 'starting', 'latest', 'members', 'game')
if not room.starting or room.latest ~= args.after or room.game ~= args.plan.game then return {refused = 'stale'} end
call('HDEL', room_key(code), 'starting')
put(room_key(code), {live = args.race, latest = args.race})
hint_room(code)
return seat(words(room.members))
