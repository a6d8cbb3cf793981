-- What Redis knows of the archive, and how a script reads a race that has moved there.
--
-- sd:archive  hash  there while the store has an archive: its name, id and writes (see `Mark`), and
--                   cursor (how far the search for races from before it has come, or 'done') with its Redis process
--
-- A script that misses a race's hash returns `archive.or_ask(...)` before it writes anything. The node
-- then fetches the hash, and calls the script again through `read_with` or `call_with`.

local db = require('storage.db')
local hooks = require('storage.hooks')

local archive = {KEY = 'sd:archive'}

function archive.read_mark() return db.get(archive.KEY, 'name', 'id', 'writes') end

-- The refusal, marked so that the node looks in the archive first if the race may be there.
function archive.or_ask(refusal, race, key)
  local mark = db.call('EXISTS', key) == 0 and archive.read_mark()
  if mark and mark.id then refusal.reason, refusal.facts = 'ask_archive', {race = race, key = key, mark = mark} end
  return refusal
end

local function flattened(fields)
  local flat = {}
  for name, value in pairs(fields) do
    flat[#flat + 1] = name
    flat[#flat + 1] = value
  end
  return flat
end

-- For the rest of this script, reads of the key find these fields.
local function lend(key, fields)
  local call, get, read = db.call, db.get, {}
  function read.EXISTS() return 1 end
  function read.HEXISTS(name) return fields[name] and 1 or 0 end
  function read.HGET(name) return fields[name] or false end
  function read.HGETALL() return flattened(fields) end
  function read.HMGET(...)
    local values = {}
    for i, name in ipairs({...}) do values[i] = read.HGET(name) end
    return values
  end
  function db.call(command, ...)
    if ... == key and read[command] then return read[command](select(2, ...)) end
    return call(command, ...)
  end
  function db.get(wanted, ...)
    if wanted ~= key then return get(wanted, ...) end
    local found = {}
    for _, name in ipairs({...}) do found[name] = fields[name] end
    return found
  end
end

function archive.read_with(args)
  if db.call('EXISTS', args.key) == 0 then lend(args.key, args.fields) end
  local module, name = args.script:match('(.+)%.(.+)')
  return require(module)[name](args.args)
end

-- Other scripts may follow up on a change, as on an offer of a rematch, so the race comes back.
function archive.call_with(args)
  local is_away = db.call('EXISTS', args.key) == 0
  local reply = archive.read_with(args)
  if is_away and not reply.refused then
    db.put(args.key, args.fields)
    hooks.run('race_recalled', args.race)
  end
  return reply
end

return archive
