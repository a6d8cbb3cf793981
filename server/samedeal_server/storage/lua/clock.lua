-- Redis's clock is the only clock. An outage is a time in which no node served. Service time is the
-- clock less all outages, so leases and deadlines that are kept in it stand still during one.
--
-- sd:clock  hash  beat (when a node last served), down (total ms of outage), long (how many outages
--                 lasted over 10 s), skew (ms added to the time; for tests)

local OUTAGE_MS, LONG_OUTAGE_MS = 2000, 10000

local time = redis.call('TIME')
local beat, down, long, skew = unpack(redis.call('HMGET', 'sd:clock', 'beat', 'down', 'long', 'skew'))
local now = time[1] * 1000 + math.floor(time[2] / 1000) + (skew or 0)
local silence = now - (beat or now)

local clock = {DAY_MS = 86400000, now = now, down = tonumber(down or 0), long_outages = tonumber(long or 0)}

local function count_silence()
  clock.in_outage = true
  clock.down = clock.down + silence
  if silence > LONG_OUTAGE_MS then clock.long_outages = clock.long_outages + 1 end
end

-- Every script counts an outage that isn't stored yet, so nothing can expire because of one.
if silence > OUTAGE_MS then count_silence() end
clock.service_now = now - clock.down

-- Store that a node is serving now, and with that the outage that this ends, if any.
function clock.beat()
  redis.call('HSET', 'sd:clock', 'beat', tostring(now))
  if clock.in_outage then
    redis.call('HSET', 'sd:clock', 'down', tostring(clock.down), 'long', tostring(clock.long_outages))
  end
end

-- A silence in which Redis restarted is an outage however short it was, so that a crash loop adds up.
function clock.count_restart()
  if not clock.in_outage and silence > 0 then count_silence() end
  clock.beat()
  return {}
end

function clock.read_now() return {now = now} end

return clock
