-- uses: caller

local code = call('HGET', player_key(me), 'room')
if not code then return {refused = 'not_in_room'} end
local room = get(room_key(code), 'members', 'live')
local members = words(room.members)
if members[1] ~= me then return {refused = 'not_host'} end
if room.live then return {refused = 'race_goes_on'} end
if #members < 2 then return {refused = 'alone'} end
call('HSET', room_key(code), 'starting', '1')
for _, id in ipairs(members) do hint_player(id) end
return room_state(code)
