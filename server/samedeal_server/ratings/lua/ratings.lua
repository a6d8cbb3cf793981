-- A player's hash has `rating:GAME` for each game that they are rated in: see `Strength.stored`.

local db = require('storage.db')
local players = require('players.players')

local ratings = {}

function ratings.get(id, game) return db.call('HGET', players.key(id), 'rating:' .. game) or nil end

function ratings.set(id, game, stored) db.call('HSET', players.key(id), 'rating:' .. game, stored) end

function ratings.games_of(id)
  local games = {}
  for _, field in ipairs(db.call('HKEYS', players.key(id))) do games[#games + 1] = field:match('^rating:(.+)') end
  return games
end

return ratings
