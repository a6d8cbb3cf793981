-- Analyses that are done or under way, for all nodes. One is named METHOD:RACE:N, for a record's Nth run.
--
-- sd:analysis:METHOD:RACE:RUN  hash  packed (the analysis); until then node (which is making it), stage, percent
-- sd:analyses                  zset  name -> when it was done

local clock = require('storage.clock')
local db = require('storage.db')

local cache = {}

local function key(name) return 'sd:analysis:' .. name end

local function replace(args, fields)
  db.call('DEL', key(args.name))
  db.put(key(args.name), fields)
  db.call('EXPIRE', key(args.name), args.for_s)
end

local function is_ours(name) return db.call('HGET', key(name), 'node') == THIS_NODE end

-- The analysis, or else how far another node has got with it. A dead node's claim is no claim.
function cache.read_state(args)
  local found = db.get(key(args.name), 'packed', 'node', 'stage', 'percent')
  local is_claimed = found.node and found.node ~= THIS_NODE and db.call('ZSCORE', 'sd:nodes', found.node)
  return (found.packed or is_claimed) and found or {}
end

-- As `read_state`. If that has nothing, the work is this node's, for as long as a job may take.
function cache.claim(args)
  local found = cache.read_state(args)
  if next(found) == nil then replace(args, {node = THIS_NODE}) end
  return found
end

function cache.set_progress(args)
  if is_ours(args.name) then db.put(key(args.name), {stage = args.stage, percent = args.percent}) end
  return {}
end

function cache.release(args)
  if is_ours(args.name) then db.call('DEL', key(args.name)) end
  return {}
end

-- Past `args.most` analyses, the oldest go.
function cache.keep(args)
  replace(args, {packed = args.packed})
  db.call('ZADD', 'sd:analyses', clock.now, args.name)
  db.call('EXPIRE', 'sd:analyses', args.for_s)
  for _, name in ipairs(db.call('ZRANGE', 'sd:analyses', 0, -args.most - 1)) do
    db.call('DEL', key(name))
    db.call('ZREM', 'sd:analyses', name)
  end
  return {}
end

return cache
