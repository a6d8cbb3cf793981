-- sd:history:PLAYER  list  a `PastRace` as JSON for each race, newest first

local clock = require('storage.clock')
local daily = require('daily.daily')
local db = require('storage.db')
local players = require('players.players')
local ratings = require('ratings.ratings')

local profiles = {}

function profiles.history_key(id) return 'sd:history:' .. id end

function profiles.read_profile(args)
  local id, history = args.player, profiles.history_key(args.player)
  local created_at = db.call('HGET', players.key(id), 'created_at')
  if not created_at then return players.unknown() end
  local profile = {
    now = clock.now, player = players.public(id), created_at = created_at, ratings = {}, streaks = {},
    total = db.call('LLEN', history),
    races = db.call('LRANGE', history, tostring(args.offset), tostring(args.offset + args.limit - 1)),
  }
  for _, game in ipairs(args.games) do
    profile.ratings[game], profile.streaks[game] = ratings.get(id, game), daily.streak_of(id, game)
  end
  return profile
end

return profiles
