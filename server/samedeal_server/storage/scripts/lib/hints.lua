-- uses: keys
-- Hints tell a node what to read again. They go out together when the script ends.

local function hint(node, ...)
  outbox[node] = outbox[node] or {}
  table.insert(outbox[node], {...})
end

local function hint_player(id)
  local conn = call('HGET', player_key(id), 'conn')
  if conn then hint(node_of(conn), 'conn', conn) end
end

local function hint_followers(key, ...)
  for _, node in ipairs(words(call('HGET', key, 'nodes'))) do hint(node, ...) end
end

-- Done in the same step as the read, so no change can fall between the two.
local function follow(key, node)
  local nodes = call('HGET', key, 'nodes')
  if has(nodes, node) then return end
  local kept = {node}
  for _, other in ipairs(words(nodes)) do
    if call('ZSCORE', 'sd:nodes', other) then kept[#kept + 1] = other end
  end
  call('HSET', key, 'nodes', table.concat(kept, ' '))
end

local function hint_room(code)
  for _, id in ipairs(words(call('HGET', room_key(code), 'members'))) do hint_player(id) end
  hint_followers(room_key(code), 'room', code)
end
