-- Players by their names, for operators. Lua knows the letter case only of A to Z.
--
-- sd:names  zset  "name  PLAYER" for each player, and "@handle  PLAYER" for each account, in lower
--                 case. No name has two spaces in a row

local db = require('storage.db')

local names = {}

local function start_of(name) return name:lower() .. '  ' end

function names.add(id, name) db.call('ZADD', 'sd:names', 0, start_of(name) .. id) end
function names.remove(id, name) db.call('ZREM', 'sd:names', start_of(name) .. id) end

-- The ids of up to `most` players who have this name.
function names.holders(name, most)
  local start, ids = start_of(name), {}
  for i, line in ipairs(db.call('ZRANGEBYLEX', 'sd:names', '[' .. start, '(' .. start .. '\255', 'LIMIT', 0, most)) do
    ids[i] = line:sub(#start + 1)
  end
  return ids
end

-- One step through all the names, each as {name, id}.
function names.read_some(args)
  local cursor, flat = unpack(db.call('ZSCAN', 'sd:names', args.cursor, 'COUNT', 1000))
  local found = {}
  for i = 1, #flat, 2 do found[#found + 1] = {flat[i]:match('^(.*)  (%S+)$')} end
  return {cursor = cursor, names = found}
end

return names
