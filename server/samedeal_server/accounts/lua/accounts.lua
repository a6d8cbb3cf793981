-- The scripts behind accounts.py. An account is a player whose hash has `handle`, and `password`
-- (its Argon2id hash). `args.verified` is the hash that the node has checked a password against.

local db = require('storage.db')
local devices = require('accounts.devices')
local guesses = require('accounts.guesses')
local handles = require('accounts.handles')
local hooks = require('storage.hooks')
local players = require('players.players')
local presence = require('players.presence')
local recovery = require('accounts.recovery')
local refusals = require('storage.refusals')

local accounts = {}

local function password_of(id) return db.call('HGET', players.key(id), 'password') or nil end

-- A refusal, unless the password that the node has checked is still the player's.
function accounts.why_unverified(id, args)
  if password_of(id) ~= args.verified then return refusals.new('bad_credentials', 'The password has just changed.') end
end

-- Wraps a script that acts for the player whose token is `args.token`.
function accounts.as_owner(script)
  return function(args)
    local id = players.with_token(args.token)
    if not id then return players.bad_token() end
    return players.is_banned(id) and players.banned() or script(id, args)
  end
end

accounts.read_owner = accounts.as_owner(function(me) return {player = players.public(me)} end)

accounts.read_may_register = accounts.as_owner(function(me, args)
  if password_of(me) then return refusals.new('not_allowed', 'This player has an account already.') end
  if handles.is_taken(args) then
    return refusals.new('handle_taken', 'That handle is taken, or looks too much like one that is.')
  end
  return {}
end)

accounts.register = accounts.as_owner(function(me, args)
  if password_of(me) == args.password then return players.public(me) end
  local allowed = accounts.read_may_register(args)
  if allowed.refused then return allowed end
  handles.give(me, args)
  db.put(players.key(me), {password = args.password})
  db.call('HDEL', players.key(me), 'token')
  devices.add(me, args.token, args.device)
  recovery.set_code(me, args.code)
  guesses.trust(me, args.address)
  players.keep(me)
  local was = db.get(players.key(me), 'name', 'name_locked')
  local has_chosen_no_name = was.name == 'Guest ' .. me:sub(1, 4):upper() and not was.name_locked
  players.rename(me, has_chosen_no_name and args.handle or was.name)
  presence.notify(me)
  return players.public(me)
end)

function accounts.sign_in(args)
  if players.with_token(args.token) then return {} end
  local refusal = accounts.why_unverified(args.player, args) or players.is_banned(args.player) and players.banned()
  if refusal then return refusal end
  devices.add(args.player, args.token, args.device)
  return {}
end

-- A new recovery code, and with `args.password` a new password.
accounts.renew = accounts.as_owner(function(me, args)
  if db.call('HGET', players.key(me), 'code') == args.code then return {} end
  local refusal = accounts.why_unverified(me, args)
  if refusal then return refusal end
  recovery.set_code(me, args.code)
  if args.password then
    db.put(players.key(me), {password = args.password})
    recovery.set_link(me, nil)
    devices.remove_all(me, args.token)
  end
  return {}
end)

accounts.read_devices = accounts.as_owner(function(me, args) return {devices = devices.list(me, args.token)} end)

-- A device that is signed out already is no error.
accounts.sign_out = accounts.as_owner(function(me, args)
  if not password_of(me) then
    return refusals.new('not_allowed', "A guest can't sign out, since there would be no way back in.")
  end
  local token = args.token
  if args.device then token = devices.token_of(me, args.device) end
  if token then devices.remove(me, token) end
  return {devices = devices.list(me, args.token)}
end)

accounts.read_export = accounts.as_owner(function(me, args)
  local data, signed_in = {}, devices.list(me, args.token)
  data.devices = signed_in[1] and signed_in
  hooks.run('export_player', me, data)
  return data
end)

return accounts
