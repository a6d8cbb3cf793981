-- Whose each handle is. handles.py works out a handle's spelling and its looks, and a player's hash
-- has theirs as `spelling` and `looks`.
--
-- sd:handles  hash  a handle's spelling -> player
-- sd:looks    hash  each of a handle's looks -> player

local db = require('storage.db')
local names = require('players.names')
local players = require('players.players')

local handles = {}

function handles.is_taken(claim)
  for _, look in ipairs(claim.looks) do
    if db.call('HEXISTS', 'sd:looks', look) == 1 then return true end
  end
  return players.holder(claim.spelling) ~= nil
end

function handles.give(id, claim)
  db.call('HSET', 'sd:handles', claim.spelling, id)
  for _, look in ipairs(claim.looks) do db.call('HSET', 'sd:looks', look, id) end
  db.put(players.key(id), {handle = claim.handle, spelling = claim.spelling, looks = cjson.encode(claim.looks)})
  names.add(id, '@' .. claim.handle)
end

function handles.release(id)
  local had = db.get(players.key(id), 'handle', 'spelling', 'looks')
  if not had.handle then return end
  db.call('HDEL', 'sd:handles', had.spelling)
  db.call('HDEL', 'sd:looks', unpack(cjson.decode(had.looks)))
  db.call('HDEL', players.key(id), 'handle', 'spelling', 'looks')
  names.remove(id, '@' .. had.handle)
end

return handles
