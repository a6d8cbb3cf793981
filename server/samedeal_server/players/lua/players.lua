-- Who a player is, and how long they are kept.
--
-- sd:player:PLAYER  hash    name, bot, handle, token (hashed), created_at, banned, name_locked; conn
--                           and since (see presence.lua); and the fields that other features list
-- sd:token:SHA256   string  the player whose token it is
-- sd:players        zset    player -> when to forget them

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

-- The player as anyone may see them.
function players.public(id)
  local player = db.get(players.key(id), 'name', 'bot', 'handle')
  return {id = id, name = player.name or players.ANONYMOUS, bot = player.bot ~= nil, handle = player.handle}
end

function players.is_banned(id) return db.call('HEXISTS', players.key(id), 'banned') == 1 end

function players.with_token(token_hash) return db.call('GET', 'sd:token:' .. token_hash) end

function players.create(new, token_hash)
  db.call('SET', 'sd:token:' .. token_hash, new.id)
  db.put(players.key(new.id), {name = new.name, bot = new.bot, token = token_hash, created_at = clock.now})
  names.add(new.id, new.name)
  return new.id
end

function players.rename(id, name)
  names.remove(id, players.public(id).name)
  names.add(id, name)
  db.call('HSET', players.key(id), 'name', name)
  hooks.run('player_renamed', id)
end

-- Start again the time after which the player is forgotten.
function players.keep(id)
  local has_raced = db.call('HEXISTS', players.key(id), 'latest') == 1
  local days = has_raced and KEEP_RACER_DAYS or KEEP_GUEST_DAYS
  db.call('ZADD', 'sd:players', clock.now + days * clock.DAY_MS, id)
end

local function forget(id)
  local player = db.get(players.key(id), 'token', 'conn')
  if player.conn or hooks.ask('holds_player', id) then return players.keep(id) end
  hooks.run('forget_player', id)
  names.remove(id, players.public(id).name)
  db.call('DEL', players.key(id), 'sd:token:' .. (player.token or ''))
  db.call('ZREM', 'sd:players', id)
end

-- Returns whether more may be due.
function players.forget_idle(most)
  local due = db.call('ZRANGEBYSCORE', 'sd:players', '-inf', clock.now, 'LIMIT', 0, most)
  for _, id in ipairs(due) do forget(id) end
  return #due == most
end

return players
