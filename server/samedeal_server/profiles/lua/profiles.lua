-- sd:history:PLAYER  list  a `PastRace` as JSON for each race, newest first

local clock = require('storage.clock')
local daily = require('daily.daily')
local db = require('storage.db')
local established = require('leaderboards.established')
local following = require('leaderboards.following')
local players = require('players.players')
local ratings = require('ratings.ratings')
local results = require('leaderboards.results')
local rivals = require('profiles.rivals')
local statistics = require('profiles.statistics')

local profiles = {}

function profiles.history_key(id) return 'sd:history:' .. id end

-- A line is stored as it was when its race ended, so what can change since is looked up.
local function as_now(id, line)
  local past = cjson.decode(line)
  past.struck = results.is_struck(id, past.race) or nil
  local opponent = past.opponent
  if type(opponent) == 'table' then
    -- The ghost of a run has its player's id after this prefix. A forgotten player keeps their name.
    local source = opponent.id:gsub('^ghost%-', '')
    opponent.name = db.call('HGET', players.key(source), 'name') or opponent.name
  end
  return past
end

function profiles.read_profile(args)
  local id, history = args.player, profiles.history_key(args.player)
  local created_at = db.call('HGET', players.key(id), 'created_at')
  if not created_at then return players.unknown() end
  local profile = {
    now = clock.now, player = players.public(id), created_at = created_at, ratings = {}, streaks = {},
    needs = {}, total = db.call('LLEN', history), races = {},
  }
  for i, line in ipairs(db.call('LRANGE', history, tostring(args.offset), tostring(args.offset + args.limit - 1))) do
    profile.races[i] = as_now(id, line)
  end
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
