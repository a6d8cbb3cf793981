-- The scripts behind guests.py and presence.py.

local clock = require('storage.clock')
local db = require('storage.db')
local hooks = require('storage.hooks')
local nodes = require('storage.nodes')
local players = require('players.players')
local presence = require('players.presence')
local refusals = require('storage.refusals')

-- How far a node's idea of the time may be from Redis's.
local CLOCK_SLACK_MS = 1000

local requests = {}

-- Make this connection the player's only one. With `args.new`, make the player first. With
-- `args.gives_way`, replace only a connection of the same `args.client`.
function requests.hello(args)
  if not nodes.has_lease(THIS_NODE) then return refusals.stale() end
  local id = players.with_token(args.token) or args.new and players.create(args.new, args.token)
  if not id then return players.bad_token() end

  local player = db.get(players.key(id), 'conn', 'since', 'client', 'banned', 'name_locked', 'name')
  if player.banned then return players.banned() end
  local since = tonumber(player.since or 0)
  if player.conn ~= args.conn then
    if player.conn then
      if args.gives_way and not (args.client and args.client == player.client) then
        return refusals.new('seat_taken', 'This player is connected from another client.')
      end
      -- A hello that was held up on its way here must not unseat one that was sent after it.
      if args.asked_at + CLOCK_SLACK_MS < since then return refusals.stale() end
      presence.notify(id)
      presence.disconnect(player.conn)
    end
    since = math.max(args.asked_at, since + 1)
    db.put(players.key(id), {device = args.token})
    presence.connect(id, args.conn, since, args.network)
    if args.client then db.put(players.key(id), {client = args.client})
    elseif player.client then db.call('HDEL', players.key(id), 'client') end
  end
  if args.name and args.name ~= player.name and not player.name_locked then players.rename(id, args.name) end
  return {player = players.public(id), since = since}
end

-- An `Identified`. Nothing changes.
function requests.identify(args)
  local id = players.with_token(args.token)
  if not id then return players.bad_token() end
  local state = requests.read_state({player = id})
  if state.banned then return players.banned() end
  local run = state.sections.races
  return {
    player = players.public(id), connected = state.conn ~= nil,
    race = state.welcome.race, game = run.game, mode = run.mode, room = state.welcome.room,
  }
end

-- `args.on_purpose` is true if the client closed the connection in good order.
function requests.goodbye(args)
  local id = presence.disconnect(args.conn)
  if id and args.on_purpose then hooks.run('player_left', id) end
  return {}
end

requests.set_name = presence.as_player(function(me, args)
  if db.call('HEXISTS', players.key(me), 'name_locked') == 1 then
    return refusals.new('not_allowed', "The operator set your name, so you can't change it.")
  end
  players.rename(me, args.name)
  return players.public(me)
end)

-- All that a player's connection must be kept up to date on. Features add to `welcome` the fields
-- of that message, and to `sections` a section of their own.
function requests.read_state(args)
  local state = db.get(players.key(args.player), 'conn', 'since', 'banned', 'name', 'handle')
  state.signed_out = args.token and not players.with_token(args.token)
  state.now, state.welcome, state.sections = clock.now, {}, {}
  hooks.run('describe_player', args.player, state)
  return state
end

return requests
