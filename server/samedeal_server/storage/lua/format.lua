-- The store's format, and the upgrade to it from the one before. See upgrade.py.
--
-- sd:format  string  '2'; '1' as release 1.0.0 left it; 'upgrading to 2' in between

local clock = require('storage.clock')
local db = require('storage.db')
local hooks = require('storage.hooks')

local KEYS_A_STEP = 500

local format = {}

-- The first call on every connection. A replica refuses it.
function format.open(args)
  db.call('SET', 'sd:format', args.current, 'NX')
  return {format = db.call('GET', 'sd:format')}
end

-- From here on, a node of the former release refuses the store.
function format.begin_upgrade(args)
  if db.call('GET', 'sd:format') ~= args.former then return {begun = true} end
  -- A lease stands still in an outage, so the stored total tells whether it was renewed lately.
  local served = clock.now - (db.call('HGET', 'sd:clock', 'down') or 0)
  if db.call('ZCOUNT', 'sd:nodes', '(' .. served, '+inf') > 0 then return {begun = false} end
  db.call('SET', 'sd:format', args.upgrading)
  return {begun = true}
end

-- Give some keys to the hook `upgrade_KIND`, with the rest of their names. It may get one twice.
function format.upgrade_keys(args)
  if db.call('GET', 'sd:format') ~= args.upgrading then return {cursor = '0'} end
  local cursor, keys = unpack(db.call('SCAN', args.cursor, 'MATCH', 'sd:*', 'COUNT', KEYS_A_STEP))
  for _, key in ipairs(keys) do
    local kind, rest = key:match('^%a+:(%a+):?(.*)')
    if kind then hooks.run('upgrade_' .. kind, rest) end
  end
  if cursor == '0' then db.call('SET', 'sd:format', args.current) end
  return {cursor = cursor}
end

return format
