-- An account's tokens, one for each device. A guest's only token is in their own hash instead.
--
-- sd:devices:PLAYER  hash  a token's SHA-256 -> name, signed_in_at and seen_at, as JSON

local clock = require('storage.clock')
local db = require('storage.db')
local players = require('players.players')
local presence = require('players.presence')

local MOST_DEVICES, ID_LENGTH = 100, 12

local devices = {}

local function key(id) return 'sd:devices:' .. id end

-- The player's devices, the latest seen first, each with its `token`.
local function all_of(id)
  local found = {}
  for token, stored in pairs(db.as_table(db.call('HGETALL', key(id)))) do
    found[#found + 1] = cjson.decode(stored)
    found[#found].token = token
  end
  table.sort(found, function(one, other) return one.seen_at > other.seen_at end)
  return found
end

-- Each as a `Device`.
function devices.list(id, current_token)
  local found = all_of(id)
  for _, device in ipairs(found) do
    device.id, device.current, device.token = device.token:sub(1, ID_LENGTH), device.token == current_token, nil
  end
  return found
end

function devices.token_of(id, device_id)
  for _, token in ipairs(db.call('HKEYS', key(id))) do
    if token:sub(1, ID_LENGTH) == device_id then return token end
  end
end

-- The token stops working, and a connection that said hello with it is closed.
function devices.remove(id, token)
  db.call('HDEL', key(id), token)
  db.call('DEL', players.token_key(token))
  if db.call('HGET', players.key(id), 'device') == token then presence.shut_out(id) end
end

function devices.remove_all(id, but_token)
  local tokens = db.call('HKEYS', key(id))
  tokens[#tokens + 1] = db.call('HGET', players.key(id), 'token') or nil
  for _, token in ipairs(tokens) do
    if token ~= but_token then devices.remove(id, token) end
  end
  db.call('HDEL', players.key(id), 'token')
end

-- Past the limit, the device that has been away longest makes room, unless it is the last to play.
function devices.add(id, token, name)
  if db.call('HLEN', key(id)) >= MOST_DEVICES then
    local known = all_of(id)
    local last_to_play = db.call('HGET', players.key(id), 'device')
    devices.remove(id, known[known[#known].token == last_to_play and #known - 1 or #known].token)
  end
  db.call('SET', players.token_key(token), id)
  db.call('HSET', key(id), token, cjson.encode({name = name, signed_in_at = clock.now, seen_at = clock.now}))
end

function devices.mark_seen(id)
  local token = db.call('HGET', players.key(id), 'device')
  local stored = token and db.call('HGET', key(id), token)
  if not stored then return end
  local device = cjson.decode(stored)
  device.seen_at = clock.now
  db.call('HSET', key(id), token, cjson.encode(device))
end

return devices
