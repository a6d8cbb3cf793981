-- uses: keys serving players
-- For a player's own requests: only their newest connection may act.

local me = args.player
if call('HGET', player_key(me), 'conn') ~= args.conn then return {refused = 'replaced'} end
