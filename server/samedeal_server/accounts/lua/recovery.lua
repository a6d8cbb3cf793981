-- One-time codes. A player's hash has the SHA-256 of their own as `code`, and of an operator's as
-- `link`, which works until `link_until`.
--
-- sd:recovery:SHA256  string  the player whose code it is

local clock = require('storage.clock')
local db = require('storage.db')
local devices = require('accounts.devices')
local players = require('players.players')
local refusals = require('storage.refusals')

local recovery = {}

local function key(code) return 'sd:recovery:' .. code end

-- `field` is 'code' or 'link'. With no new code, the player has none.
local function replace(id, field, code)
  local former = db.call('HGET', players.key(id), field)
  if former then db.call('DEL', key(former)) end
  if not code then return db.call('HDEL', players.key(id), field) end
  db.call('HSET', players.key(id), field, code)
  db.call('SET', key(code), id)
end

function recovery.set_code(id, code) replace(id, 'code', code) end

function recovery.set_link(id, code, lasts_ms)
  replace(id, 'link', code)
  db.call('HDEL', players.key(id), 'link_until')
  if code then db.put(players.key(id), {link_until = clock.now + lasts_ms}) end
end

function recovery.read_holder(args)
  local id = db.call('GET', key(args.used))
  local player = id and db.get(players.key(id), 'link', 'link_until', 'banned')
  if not player or (player.link == args.used and tonumber(player.link_until) <= clock.now) then
    return refusals.new('bad_credentials', "That recovery code is wrong, used or out of date.")
  end
  return player.banned and players.banned() or players.public(id)
end

-- `args.password` and `args.code` are an account's new ones.
function recovery.recover(args)
  if players.with_token(args.token) then return {} end
  local player = recovery.read_holder(args)
  if player.refused then return player end
  if (player.handle ~= nil) ~= (args.password ~= nil) then return refusals.stale() end
  local id = player.id
  devices.remove_all(id)
  recovery.set_code(id, args.code)
  recovery.set_link(id, nil)
  if player.handle then
    db.put(players.key(id), {password = args.password})
    devices.add(id, args.token, args.device)
  else
    players.set_guest_token(id, args.token)
  end
  return {}
end

return recovery
