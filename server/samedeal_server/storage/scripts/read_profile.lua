-- uses: keys clock boards

local created_at = call('HGET', player_key(args.player), 'created_at')
if not created_at then return {refused = 'no_player'} end
local history = 'sd:history:' .. args.player
local profile = {
  now = now, player = public_player(args.player), created_at = created_at, ratings = {}, streaks = {},
  total = call('LLEN', history),
  races = call('LRANGE', history, tostring(args.offset), tostring(args.offset + args.limit - 1)),
}
for _, game in ipairs(args.games) do
  profile.ratings[game] = call('HGET', player_key(args.player), 'rating:' .. game) or nil
  profile.streaks[game] = streak_of(args.player, game)
end
return profile
