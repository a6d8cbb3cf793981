-- The limits on wrong passwords. Each allows a burst, and then one guess every so often.
--
-- One address uses up an account's guesses more slowly than they come back, so it can't lock the
-- owner out. Many addresses can, so the owner doesn't draw on those guesses at all from a device that
-- is signed in, or from an address where the password has been right. A player's hash has those as
-- `trusted`: 16 bits of a hash of each, too few to tell the address from.

local db = require('storage.db')
local players = require('players.players')
local quotas = require('players.quotas')

local OF_ACCOUNT = {burst = 20, every_s = 15, whose = 'for this account'}
local OF_ACCOUNT_FROM_ONE_PLACE = {burst = 8, every_s = 30, whose = 'for this account'}
local OF_ADDRESS = {burst = 60, every_s = 5, whose = 'from your address'}
local TRUSTED_KEPT = 8

local guesses = {}

local function mark(id, address) return redis.sha1hex(id .. address):sub(1, 4) end

local function trusted(id) return db.call('HGET', players.key(id), 'trusted') end

function guesses.trust(id, address)
  local known = db.words_without(trusted(id), mark(id, address))
  table.insert(known, 1, mark(id, address))
  db.call('HSET', players.key(id), 'trusted', table.concat(known, ' ', 1, math.min(#known, TRUSTED_KEPT)))
end

-- `guess.network` is absent on a server whose limits by address are lifted.
local function buckets_of(guess)
  local id, buckets = players.holder(guess.handle), {}
  local function add(limit, ...)
    buckets[#buckets + 1] = {
      name = 'guesses', who = redis.sha1hex(cjson.encode({...})), burst = limit.burst, per_s = 1 / limit.every_s,
      too_many = 'Too many wrong passwords ' .. limit.whose,
    }
  end

  add(OF_ACCOUNT_FROM_ONE_PLACE, 'place', guess.handle, guess.token or guess.network or guess.address)
  if guess.token then return buckets end
  if guess.network then add(OF_ADDRESS, 'address', guess.network) end
  if not (id and db.has_word(trusted(id), mark(id, guess.address))) then add(OF_ACCOUNT, 'account', guess.handle) end
  return buckets
end

function guesses.read_allowed(guess) return quotas.why_not(buckets_of(guess), 1) or {} end

-- Returns a `Guess`. A node's retry costs one more.
function guesses.count(guess)
  local buckets, id = buckets_of(guess), players.holder(guess.handle)
  local taken = quotas.take({buckets = buckets, cost = 1})
  if taken.refused then return taken end
  local password = id and db.call('HGET', players.key(id), 'password')
  return {buckets = buckets, player = id and players.public(id), password = password}
end

-- The guess was right.
function guesses.take_back(args)
  quotas.charge(args.buckets, -1)
  if db.call('HEXISTS', players.key(args.player), 'handle') == 1 then guesses.trust(args.player, args.address) end
  return {}
end

return guesses
