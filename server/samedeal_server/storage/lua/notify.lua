-- Notifications tell a node what to read again. They are published together when the script ends,
-- each node's on its own channel.

local db = require('storage.db')

local notify = {}
local by_node = {}

function notify.node(node, ...)
  by_node[node] = by_node[node] or {}
  table.insert(by_node[node], {...})
end

-- The hash of a race or a room lists in `nodes` those that subscribe to it.
function notify.subscribers(key, ...)
  for _, node in ipairs(db.words(db.call('HGET', key, 'nodes'))) do notify.node(node, ...) end
end

-- Add a subscriber, and drop those that have no lease any more.
function notify.subscribe(key, node)
  local nodes = db.call('HGET', key, 'nodes')
  if db.has_word(nodes, node) then return end
  local kept = {node}
  for _, other in ipairs(db.words(nodes)) do
    if db.call('ZSCORE', 'sd:nodes', other) then kept[#kept + 1] = other end
  end
  db.call('HSET', key, 'nodes', table.concat(kept, ' '))
end

function notify.publish()
  for node, notifications in pairs(by_node) do
    db.call('PUBLISH', 'sd:node:' .. node, cjson.encode(notifications))
  end
end

return notify
