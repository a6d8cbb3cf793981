-- uses: keys hints

local function room_state(code)
  local room = get(room_key(code), 'game', 'seats', 'time_limit_s', 'seed', 'open_table', 'members', 'starting', 'live', 'latest')
  if not room.game then return nil end
  room.code, room.players = code, {}
  for i, id in ipairs(words(room.members)) do room.players[i] = public_player(id) end
  return room
end

-- After its first race, a room starts again once nobody in it is left to say yes.
local function start_if_all_agree(code)
  local room = get(room_key(code), 'members', 'live', 'latest')
  local members = words(room.members)
  if room.live or not room.latest or #members < 2 then return end
  local asked = false
  for _, id in ipairs(members) do
    local player = get(player_key(id), 'waiting', 'rematch')
    if player.rematch == room.latest then asked = true elseif not player.waiting then return end
  end
  if asked then call('HSET', room_key(code), 'starting', '1') end
end

local function leave_room(id)
  local code = call('HGET', player_key(id), 'room')
  if not code then return end
  hint_room(code)
  call('HDEL', player_key(id), 'room', 'waiting')
  local members = without(call('HGET', room_key(code), 'members'), id)
  if #members == 0 then return call('DEL', room_key(code)) end
  call('HSET', room_key(code), 'members', table.concat(members, ' '))
  call('HDEL', room_key(code), 'starting')
  start_if_all_agree(code)
end
