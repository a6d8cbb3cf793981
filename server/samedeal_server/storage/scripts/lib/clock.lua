-- Redis's clock is the only clock. Service time is that clock less every outage so far, so leases
-- and deadlines kept in it stand still while no node is serving.

local time = redis.call('TIME')
local clock = redis.call('HMGET', 'sd:clock', 'beat', 'down', 'long', 'skew')
local now = time[1] * 1000 + math.floor(time[2] / 1000) + (clock[4] or 0)
local down, long_outages = tonumber(clock[2] or 0), tonumber(clock[3] or 0)
