-- Whom a player follows. One who has been forgotten since is left out, and dropped at the next `follow`.
--
-- sd:following:PLAYER  set  the players whom they follow

local db = require('storage.db')
local players = require('players.players')
local refusals = require('storage.refusals')

local following = {}

function following.key(id) return 'sd:following:' .. id end

local function exists(id) return db.call('EXISTS', players.key(id)) == 1 end

function following.of(id)
  local found = {}
  for _, other in ipairs(db.call('SMEMBERS', following.key(id))) do
    if exists(other) then found[#found + 1] = other end
  end
  return found
end

function following.has(id, other) return db.call('SISMEMBER', following.key(id), other) == 1 end

function following.drop(id, is_gone)
  for _, other in ipairs(db.call('SMEMBERS', following.key(id))) do
    if is_gone(other) then db.call('SREM', following.key(id), other) end
  end
end

function following.read_all(args)
  local found = following.of(args.me)
  for i, other in ipairs(found) do found[i] = players.public(other) end
  return {players = found}
end

function following.follow(args)
  local me, other = args.me, args.player
  if not exists(me) or not exists(other) then return players.unknown() end
  if players.is_banned(me) then return refusals.new('banned', 'This player is banned from this server.') end
  if me == other then return refusals.new('not_allowed', "You can't follow yourself.") end
  if not following.has(me, other) and #following.of(me) >= args.most then
    return refusals.new('not_allowed', 'You follow ' .. args.most .. ' players, which is the most. Unfollow one first.')
  end
  following.drop(me, function(id) return not exists(id) end)
  db.call('SADD', following.key(me), other)
  return following.read_all(args)
end

function following.unfollow(args)
  db.call('SREM', following.key(args.me), args.player)
  return following.read_all(args)
end

return following
