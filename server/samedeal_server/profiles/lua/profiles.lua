-- A player's profile.

local clock = require('storage.clock')
local daily = require('daily.daily')
local db = require('storage.db')
local established = require('leaderboards.established')
local following = require('leaderboards.following')
local history = require('profiles.history')
local players = require('players.players')
local ratings = require('ratings.ratings')
local results = require('leaderboards.results')
local rivals = require('profiles.rivals')
local statistics = require('profiles.statistics')

local profiles = {}

function profiles.read_profile(args)
  local id = args.player
  local created_at = db.call('HGET', players.key(id), 'created_at')
  if not created_at then return players.unknown() end
  local profile = {
    now = clock.now, player = players.public(id), created_at = created_at, ratings = {}, streaks = {},
    needs = {}, total = history.length(id), races = history.page(id, args.offset, args.offset + args.limit - 1),
  }
  for _, past in ipairs(profile.races) do past.struck = results.is_struck(id, past.race) or nil end
  for _, game in ipairs(args.games) do
    profile.ratings[game], profile.streaks[game] = ratings.get(id, game), daily.streak_of(id, game)
    profile.needs[game] = profile.ratings[game] and established.needs(id, game)
  end
  profile.totals, profile.trend = statistics.totals(id), args.game and statistics.trend(id, args.game)
  if args.viewer and args.viewer ~= id then
    profile.head_to_head, profile.followed = rivals.between(args.viewer, id), following.has(args.viewer, id)
  end
  return profile
end

return profiles
