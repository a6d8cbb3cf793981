-- The way of a finished race or event to the archive. An item is race:RACE or event:EVENT.
--
-- sd:to_archive  zset  item -> when a node may take it. Its keys don't expire
-- sd:archived    zset  item that the archive has -> when Redis may let go of it
--
-- An event's hash and code stay in Redis, so that no code is used twice and a series lists it.

local archive = require('storage.archive')
local clock = require('storage.clock')
local db = require('storage.db')
local events = require('events.events')
local failures = require('storage.failures')
local hooks = require('storage.hooks')
local races = require('races.races')

local WAITING, ARCHIVED = 'sd:to_archive', 'sd:archived'
-- Longer than a player who comes back is still sent their race's end.
local LINGER_MS = 900000
-- What is to be forgotten this soon, such as a practice with no move, isn't worth archiving.
local FLEETING_MS = 3600000
local HOLD_MS, MOST_BYTES, KEYS_A_STEP = 60000, 1000000, 1000

local queue = {}

local function parts(item) return item:match('(%a+):(.+)') end

local function keys_of(item)
  local kind, id = parts(item)
  return kind == 'race' and {races.key(id)} or events.lasting_keys(id)
end

local function is_fleeting(item)
  local left_ms = db.call('PTTL', keys_of(item)[1])
  return left_ms ~= -1 and left_ms <= FLEETING_MS
end

function queue.add(item)
  if db.call('EXISTS', archive.KEY) == 0 or is_fleeting(item) then return end
  db.call('ZADD', WAITING, 'NX', clock.now, item)
  for _, key in ipairs(keys_of(item)) do db.call('PERSIST', key) end
end

function queue.add_event(id)
  local event = db.get(events.key(id), 'state', 'archived')
  local has_results = db.call('EXISTS', events.results_key(id)) == 1
  if event.state == 'finished' and has_results and not event.archived then queue.add('event:' .. id) end
end

function queue.linger(item, since) db.call('ZADD', ARCHIVED, since + LINGER_MS, item) end

-- One step of the search for what finished before the store had an archive. Returns whether more follow.
local function add_earlier()
  local cursor = db.call('HGET', archive.KEY, 'cursor')
  if cursor == 'done' then return false end
  local next_cursor, keys = unpack(db.call('SCAN', cursor, 'MATCH', 'sd:*', 'COUNT', KEYS_A_STEP, 'TYPE', 'hash'))
  for _, key in ipairs(keys) do
    local race, event = key:match('^sd:race:(.+)'), key:match('^sd:event:(.+)')
    if race and db.call('HEXISTS', key, 'record') == 1 then queue.add('race:' .. race) end
    if event then queue.add_event(event) end
  end
  db.call('HSET', archive.KEY, 'cursor', next_cursor == '0' and 'done' or next_cursor)
  return next_cursor ~= '0'
end

local function let_go(item)
  local kind, id = parts(item)
  if kind == 'race' and hooks.ask('holds_race', id) then return queue.linger(item, clock.now) end
  db.call('ZREM', ARCHIVED, item)
  if db.call('ZSCORE', WAITING, item) then return end
  if kind == 'race' then db.call('DEL', races.key(id)) else events.leave_to_archive(id) end
end

local function due(key, most) return db.call('ZRANGEBYSCORE', key, '-inf', clock.now, 'LIMIT', 0, most) end

-- What needs no archive: marking the store as having one, finding earlier races, and letting go.
function queue.tend(args)
  db.call('HSETNX', archive.KEY, 'name', args.name)
  -- A cursor means nothing to another Redis process, so after a restart the search begins again.
  local process = db.call('HGET', archive.KEY, 'process')
  if process ~= args.process and db.call('HGET', archive.KEY, 'cursor') ~= 'done' then
    db.call('HSET', archive.KEY, 'process', args.process, 'cursor', '0')
  end
  local more, items = add_earlier(), due(ARCHIVED, args.most)
  for _, item in ipairs(items) do
    if not failures.isolate('letting go of the ' .. item, let_go, item) then queue.linger(item, clock.now) end
  end
  return {more = more or #items == args.most, waiting = db.call('ZCARD', WAITING)}
end

function queue.read_state() return {mark = archive.read_mark(), is_due = #due(WAITING, 1) > 0} end

-- The first archive that a node reaches becomes the store's.
function queue.bind(args)
  db.call('HSETNX', archive.KEY, 'id', args.id)
  if db.call('HGET', archive.KEY, 'id') == args.id then db.call('HSET', archive.KEY, 'name', args.name) end
  return archive.read_mark()
end

-- Adds the item's contents to `taken`, and returns about how many bytes they have.
local function read_item(item, taken)
  local kind, id = parts(item)
  if is_fleeting(item) then
    db.call('ZREM', WAITING, item)
    return 0
  end
  local fields = db.as_table(db.call('HGETALL', keys_of(item)[1]))
  if kind == 'race' then
    taken.races[id] = fields
    return #(fields.record or '')
  end
  local results = db.call('LRANGE', events.results_key(id), 0, -1)
  taken.events[#taken.events + 1] = {
    event = id, ended_at = fields.finished_at or fields.due_at, header = fields, results = results,
    entrants = db.call('HGETALL', events.entrants_key(id)),
  }
  return #results * #(results[1] or '')
end

-- Items for this node to write. If it doesn't, another takes them after a while.
function queue.take(args)
  local taken, bytes = {races = {}, events = {}}, 0
  for _, item in ipairs(due(WAITING, args.most)) do
    db.call('ZADD', WAITING, clock.now + HOLD_MS, item)
    local read, size = failures.isolate('archiving the ' .. item, read_item, item, taken)
    bytes = bytes + (read and size or 0)
    if bytes > MOST_BYTES then break end
  end
  return taken
end

function queue.give_back(args)
  for item in pairs(args.items) do db.call('ZADD', WAITING, 'XX', clock.now, item) end
  return {}
end

-- The archive has `args.items`, each with when it ended.
function queue.finish(args)
  local mark = archive.read_mark()
  if mark.id ~= args.id then return {} end
  db.put(archive.KEY, {name = args.name, writes = math.max(args.writes, mark.writes or 0)})
  for item, ended_at in pairs(args.items) do
    local kind, id = parts(item)
    -- After a failover a race may have been played on, and ended again.
    local is_same = kind ~= 'race' or tonumber(db.call('HGET', races.key(id), 'ended_at')) == ended_at
    if is_same and db.call('ZREM', WAITING, item) == 1 then queue.linger(item, ended_at) end
  end
  return {}
end

function queue.forget_events(args)
  for _, id in ipairs(args.events) do db.call('DEL', unpack(events.lasting_keys(id))) end
  return {}
end

-- One step of going on with no archive: what Redis still has expires after `args.keep_s`.
function queue.forget_archive(args)
  if args.unless_used and archive.read_mark().id then return {more = false} end
  db.call('DEL', archive.KEY)
  for _, set in ipairs({WAITING, ARCHIVED}) do
    for _, item in ipairs(db.call('ZRANGE', set, 0, KEYS_A_STEP - 1)) do
      for _, key in ipairs(keys_of(item)) do db.call('EXPIRE', key, args.keep_s) end
      db.call('ZREM', set, item)
    end
  end
  return {more = db.call('EXISTS', WAITING, ARCHIVED) > 0}
end

-- One step of deleting, from a store with no archive, the settled races that ended before `args.before`.
function queue.forget_races(args)
  local cursor, keys = races.scan(args.cursor)
  local count = 0
  for _, key in ipairs(keys) do
    local is_old = db.call('HEXISTS', key, 'record') == 1 and tonumber(db.call('HGET', key, 'ended_at')) < args.before
    if is_old then count = count + db.call('DEL', key) end
  end
  return {cursor = cursor, count = count}
end

return queue
