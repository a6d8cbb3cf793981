-- uses: clock
-- For scripts that a serving node runs. Whichever comes first after a silence counts the outage,
-- so nothing can expire before it is known.

local OUTAGE_MS, LONG_OUTAGE_MS = 2000, 10000

local silence = now - (clock[1] or now)
-- A silence in which Redis restarted counts however short it was, so that a crash loop adds up.
if silence > (args.restarted and 0 or OUTAGE_MS) then
  down = down + silence
  if silence > LONG_OUTAGE_MS then long_outages = long_outages + 1 end
  redis.call('HSET', 'sd:clock', 'beat', tostring(now), 'down', tostring(down), 'long', tostring(long_outages))
end

local function beat() redis.call('HSET', 'sd:clock', 'beat', tostring(now)) end

local function leased(node) return tonumber(redis.call('ZSCORE', 'sd:nodes', node) or 0) > now - down end
