-- The stream of settled races, and its consumer groups. See stream.py.
--
-- sd:settled  stream  race, game, mode and ended_at of each race that some group has yet to handle

local db = require('storage.db')

local KEY = 'sd:settled'
-- All nodes read under one name. An entry is held by having been taken lately, not by who took it.
local CONSUMER = 'nodes'

local stream = {}

local function is_before(id, other)
  local ms, number = id:match('(%d+)-(%d+)')
  local other_ms, other_number = other:match('(%d+)-(%d+)')
  if ms ~= other_ms then return tonumber(ms) < tonumber(other_ms) end
  return tonumber(number) < tonumber(other_number)
end

local function groups()
  local found = {}
  if db.call('EXISTS', KEY) == 1 then
    for i, flat in ipairs(db.call('XINFO', 'GROUPS', KEY)) do found[i] = db.as_table(flat) end
  end
  return found
end

-- Drop the entries that every group has handled.
local function trim()
  local oldest
  for _, group in ipairs(groups()) do
    local ms, number = group['last-delivered-id']:match('(%d+)-(%d+)')
    local needed = group.pending > 0 and db.call('XPENDING', KEY, group.name)[2] or ms .. '-' .. number + 1
    if not oldest or is_before(needed, oldest) then oldest = needed end
  end
  if oldest then db.call('XTRIM', KEY, 'MINID', oldest) else db.call('XTRIM', KEY, 'MAXLEN', 0) end
end

function stream.append(race)
  db.call('XADD', KEY, '*', 'race', race.id, 'game', race.game, 'mode', race.mode, 'ended_at', race.ended_at)
  trim()
end

local function create_group(name)
  for _, group in ipairs(groups()) do
    if group.name == name then return end
  end
  db.call('XGROUP', 'CREATE', KEY, name, '0', 'MKSTREAM')
end

-- Entries for a group to handle: those that were taken `args.hold_ms` ago and never finished, from
-- `args.cursor` on, and new ones.
function stream.take(args)
  create_group(args.group)
  local cursor, entries = unpack(
    db.call('XAUTOCLAIM', KEY, args.group, CONSUMER, args.hold_ms, args.cursor, 'COUNT', args.most)
  )
  local new = db.call('XREADGROUP', 'GROUP', args.group, CONSUMER, 'COUNT', args.most, 'STREAMS', KEY, '>')
  local taken = {}
  for _, list in ipairs({entries, new and new[1][2] or {}}) do
    for _, entry in ipairs(list) do
      taken[#taken + 1] = db.as_table(entry[2])
      taken[#taken].entry = entry[1]
    end
  end
  return {races = taken, cursor = cursor}
end

function stream.finish(args)
  db.call('XACK', KEY, args.group, unpack(args.entries))
  trim()
  return {}
end

return stream
