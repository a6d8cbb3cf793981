-- A node is present for as long as it renews its lease.
--
-- sd:nodes  zset  node -> the end of its lease, in service time

local clock = require('storage.clock')
local db = require('storage.db')
local notify = require('storage.notify')

local LEASE_MS, RENEW_MS = 5000, 450

local nodes = {}

local function lease_end(node) return tonumber(db.call('ZSCORE', 'sd:nodes', node) or 0) end

function nodes.has_lease(node) return lease_end(node) > clock.service_now end

-- A killed node's subscription goes at once, seconds before its lease does.
function nodes.is_listening(node)
  return nodes.has_lease(node) and db.call('PUBSUB', 'NUMSUB', 'sd:node:' .. node)[2] > 0
end

function nodes.any_lapsed()
  return db.call('ZRANGEBYSCORE', 'sd:nodes', '-inf', clock.service_now, 'LIMIT', 0, 1)[1]
end

function nodes.remove(node) db.call('ZREM', 'sd:nodes', node) end

-- `lapsed` tells the node that its players may have been disconnected meanwhile.
function nodes.renew_lease()
  local ends = lease_end(THIS_NODE)
  if clock.in_outage or clock.service_now + LEASE_MS - ends >= RENEW_MS then
    db.call('ZADD', 'sd:nodes', clock.service_now + LEASE_MS, THIS_NODE)
    clock.beat()
  end
  -- This shows the node that its subscription is alive.
  notify.node(THIS_NODE, 'beat')
  return {now = clock.now, down = clock.down, lapsed = ends <= clock.service_now}
end

-- For a node that is too busy to renew. One whose lease has lapsed must learn that by renewing.
function nodes.extend_lease() return nodes.has_lease(THIS_NODE) and nodes.renew_lease() or {} end

-- For a node that shuts down. The next sweep disconnects its players.
function nodes.end_lease()
  db.call('ZADD', 'sd:nodes', 'XX', 0, THIS_NODE)
  return {}
end

return nodes
