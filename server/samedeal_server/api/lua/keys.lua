-- The read-only keys with which a private server answers over HTTP.
--
-- sd:api_keys  hash  a key's SHA-256 -> an `ApiKey` as JSON

local actions = require('moderation.actions')
local clock = require('storage.clock')
local db = require('storage.db')
local refusals = require('storage.refusals')

local KEYS_KEY = 'sd:api_keys'

local keys = {}

-- Each key's hash, and the key. A revoked one's name may have been used again.
local function named(name)
  local found = {}
  for hash, stored in pairs(db.as_table(db.call('HGETALL', KEYS_KEY))) do
    local key = cjson.decode(stored)
    if key.name == name then found[hash] = key end
  end
  return found
end

function keys.issue(args)
  for hash, key in pairs(named(args.name)) do
    if hash == args.hash then return {} end
    if not key.revoked_at then
      return refusals.new('not_allowed', 'A key has that name already. Revoke it, or choose another name.')
    end
  end
  db.call('HSET', KEYS_KEY, args.hash, cjson.encode({name = args.name, issued_at = clock.now}))
  actions.add('issue-key', args, args.name)
  return {}
end

function keys.revoke(args)
  local found = named(args.name)
  if not next(found) then
    return refusals.new('not_found', 'No key has that name. `samedeal-admin keys` lists them.')
  end
  for hash, key in pairs(found) do
    if not key.revoked_at then
      key.revoked_at = clock.now
      db.call('HSET', KEYS_KEY, hash, cjson.encode(key))
      actions.add('revoke-key', args, args.name)
    end
  end
  return {}
end

function keys.read_all() return {keys = db.call('HVALS', KEYS_KEY)} end

function keys.read_one(args) return {keys = {db.call('HGET', KEYS_KEY, args.hash) or nil}} end

return keys
