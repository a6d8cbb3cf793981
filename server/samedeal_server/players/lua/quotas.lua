-- What a player or a network may do in a day, counted for all nodes. See quotas.py.
--
-- sd:quota:NAME:WHO  string  when this bucket will be full again, at which time the key expires

local clock = require('storage.clock')
local db = require('storage.db')
local refusals = require('storage.refusals')

local quotas = {}

-- A bucket is {name, who, burst, per_s, too_many}. The last begins the sentence that refuses.
local function key(bucket) return 'sd:quota:' .. bucket.name .. ':' .. bucket.who end

local function full_at(bucket) return math.max(tonumber(db.call('GET', key(bucket))) or 0, clock.now) end

local function in_words(ms)
  if ms <= 90000 then return math.ceil(ms / 1000) .. ' s' end
  return math.ceil(ms / 60000) .. ' minutes'
end

-- The refusal if one of these buckets holds less than `cost`, or nil.
function quotas.why_not(buckets, cost)
  for _, bucket in ipairs(buckets) do
    local wait_ms = math.ceil(full_at(bucket) - clock.now - (bucket.burst - cost) * 1000 / bucket.per_s)
    if wait_ms > 0 then
      local refusal = refusals.new('rate_limited', bucket.too_many .. ': try again in ' .. in_words(wait_ms) .. '.')
      refusal.retry_at = clock.now + wait_ms
      return refusal
    end
  end
end

-- This can overdraw a bucket. A negative cost gives back.
function quotas.charge(buckets, cost)
  for _, bucket in ipairs(buckets) do
    local at = math.floor(full_at(bucket) + cost * 1000 / bucket.per_s)
    db.call('SET', key(bucket), string.format('%d', at), 'PX', string.format('%d', math.max(at - clock.now, 1)))
  end
end

function quotas.take(args)
  local refusal = args.cost > 0 and quotas.why_not(args.buckets, args.cost)
  if refusal then return refusal end
  quotas.charge(args.buckets, args.cost)
  return {}
end

return quotas
