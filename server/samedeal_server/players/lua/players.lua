-- Who a player is, and how long they are kept.
--
-- sd:player:PLAYER  hash    name, bot, handle, token (a guest's, hashed), created_at, banned,
--                           name_locked; conn and since (see presence.lua); and the fields that other features list
-- sd:token:SHA256   string  the player whose token it is
-- sd:players        zset    player -> when to forget them; an account isn't in it

local clock = require('storage.clock')
local db = require('storage.db')
local hooks = require('storage.hooks')
local names = require('players.names')
local refusals = require('storage.refusals')

-- One who has raced outlasts the daily and season boards that name them.
local KEEP_GUEST_DAYS, KEEP_RACER_DAYS = 30, 800

local players = {ANONYMOUS = 'Anonymous'}

function players.key(id) return 'sd:player:' .. id end

function players.unknown() return refusals.new('not_found', 'There is no player with that id.') end
function players.bad_token() return refusals.new('bad_token', 'No player on this server has that token.') end
function players.banned() return refusals.new('banned', 'This player is banned from this server.') end

-- Whose a handle is. accounts/lua/handles.lua gives them out.
function players.holder(spelling) return db.call('HGET', 'sd:handles', spelling) or nil end

function players.read_holder(args)
  local id = players.holder(args.spelling)
  return id and {player = id} or refusals.new('not_found', 'There is no player with that handle.')
end

-- The player as anyone may see them.
function players.public(id)
  local player = db.get(players.key(id), 'name', 'bot', 'handle')
  return {id = id, name = player.name or players.ANONYMOUS, bot = player.bot ~= nil, handle = player.handle}
end

function players.is_banned(id) return db.call('HEXISTS', players.key(id), 'banned') == 1 end

function players.token_key(token_hash) return 'sd:token:' .. token_hash end

function players.with_token(token_hash) return db.call('GET', players.token_key(token_hash)) end

function players.set_guest_token(id, token_hash)
  db.call('SET', players.token_key(token_hash), id)
  db.put(players.key(id), {token = token_hash})
end

function players.create(new, token_hash)
  players.set_guest_token(new.id, token_hash)
  db.put(players.key(new.id), {name = new.name, bot = new.bot, created_at = clock.now})
  names.add(new.id, new.name)
  return new.id
end

function players.rename(id, name)
  names.remove(id, players.public(id).name)
  names.add(id, name)
  db.call('HSET', players.key(id), 'name', name)
  hooks.run('player_renamed', id)
end

-- Start again the time after which a guest is forgotten. An account never is.
function players.keep(id)
  local player = db.get(players.key(id), 'handle', 'latest')
  if player.handle then return db.call('ZREM', 'sd:players', id) end
  local days = player.latest and KEEP_RACER_DAYS or KEEP_GUEST_DAYS
  db.call('ZADD', 'sd:players', clock.now + days * clock.DAY_MS, id)
end

function players.forget(id)
  hooks.run('forget_player', id)
  names.remove(id, players.public(id).name)
  db.call('DEL', players.key(id), players.token_key(db.call('HGET', players.key(id), 'token') or ''))
  db.call('ZREM', 'sd:players', id)
end

-- Returns whether more may be due.
function players.forget_idle(most)
  local due = db.call('ZRANGEBYSCORE', 'sd:players', '-inf', clock.now, 'LIMIT', 0, most)
  for _, id in ipairs(due) do
    local player = db.get(players.key(id), 'conn', 'handle', 'deleted')
    if next(player) or hooks.ask('holds_player', id) then players.keep(id) else players.forget(id) end
  end
  return #due == most
end

return players
