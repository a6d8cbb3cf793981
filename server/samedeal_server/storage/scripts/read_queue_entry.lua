-- uses: keys serving
-- What the node needs to know before it queues a player.

local player = get(player_key(args.player), 'rating:' .. args.game, 'no_shows', 'no_show_at')
return {now = now, rating = player['rating:' .. args.game], no_shows = player.no_shows, no_show_at = player.no_show_at}
