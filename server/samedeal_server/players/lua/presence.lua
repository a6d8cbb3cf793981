-- A player has one connection, named NODE:NUMBER. Their hash has it as `conn`, and as `since` the
-- time of the hello that made it theirs, with the `client` that this hello named and its `network`.
-- `device` is the hashed token of the latest hello.
--
-- sd:present:NODE  hash  connection -> player

local db = require('storage.db')
local deadlines = require('storage.deadlines')
local hooks = require('storage.hooks')
local nodes = require('storage.nodes')
local notify = require('storage.notify')
local players = require('players.players')
local refusals = require('storage.refusals')

local presence = {}

-- A player who is disconnected for this long is gone.
presence.GONE_MS = 60000

local function present_key(node) return 'sd:present:' .. node end

function presence.node_of(conn) return conn:match('^[^:]+') end

function presence.connection_of(id) return db.call('HGET', players.key(id), 'conn') end

-- Whether a player whom some feature holds is connected, or was until just now.
function presence.is_around(id)
  return presence.connection_of(id) ~= false or deadlines.is_set_in_service_time('gone', id)
end

-- Have the player's connection read their state again.
function presence.notify(id)
  local conn = presence.connection_of(id)
  if conn then notify.node(presence.node_of(conn), 'conn', conn) end
end

function presence.connect(id, conn, since, network)
  db.put(players.key(id), {conn = conn, since = since, network = network})
  db.call('HSET', present_key(presence.node_of(conn)), conn, id)
  deadlines.clear('gone', id)
  players.keep(id)
  hooks.run('player_connected', id, conn)
end

-- Returns the player, unless a newer connection has replaced this one.
function presence.disconnect(conn)
  local key = present_key(presence.node_of(conn))
  local id = db.call('HGET', key, conn)
  db.call('HDEL', key, conn)
  if not id or presence.connection_of(id) ~= conn then return nil end
  db.call('HDEL', players.key(id), 'conn', 'network')
  hooks.run('player_disconnected', id)
  if hooks.ask('holds_player', id) then deadlines.set_in_service_time('gone', id, presence.GONE_MS) end
  return id
end

-- End the player's connection, which then reads why and closes.
function presence.shut_out(id)
  presence.notify(id)
  local conn = presence.connection_of(id)
  if conn then presence.disconnect(conn) end
end

-- Disconnect some players of a node whose lease has ended. Returns whether there was such a node.
function presence.disconnect_lapsed(most)
  local node = nodes.any_lapsed()
  if not node then return false end
  local conns = db.call('HRANDFIELD', present_key(node), most)
  for _, conn in ipairs(conns) do presence.disconnect(conn) end
  if #conns < most then nodes.remove(node) end
  return true
end

function presence.read_connections() return {conns = db.call('HKEYS', present_key(THIS_NODE))} end

-- Wraps a script that acts for `args.player`, so that only their newest connection can run it.
function presence.as_player(script)
  return function(args)
    if presence.connection_of(args.player) ~= args.conn then
      return refusals.new('unavailable', 'This connection no longer holds your seat.', 'replaced')
    end
    return script(args.player, args)
  end
end

-- The refusal for a player who can't start something now, or nil. What yields to a start is given
-- up only when they are seated.
function presence.why_busy(id) return hooks.ask('busy', id) end

return presence
