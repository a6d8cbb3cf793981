-- uses: serving
-- A node's heartbeat. `lapsed` tells it that its players may have been given up for gone.

local LEASE_MS, RENEW_MS = 5000, 450

local ends = tonumber(redis.call('ZSCORE', 'sd:nodes', args.node) or 0)
local lapsed = ends <= now - down
if now - down + LEASE_MS - ends >= RENEW_MS then
  redis.call('ZADD', 'sd:nodes', now - down + LEASE_MS, args.node)
  beat()
end
-- Shows the node that its subscription is alive.
outbox[args.node] = {{'beat'}}
return {now = now, down = down, lapsed = lapsed, races = redis.call('ZCARD', 'sd:unfinished')}
