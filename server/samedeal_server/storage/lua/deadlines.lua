-- Deadlines are data, and every node sweeps them. A deadline is KIND:SUBJECT. When it is due, the
-- hook `due_KIND` is given the subject; if that returns LEAVE, the deadline stays for another node.
--
-- sd:due:wall     zset  deadline -> when
-- sd:due:service  zset  deadline -> when, in service time

local clock = require('storage.clock')
local db = require('storage.db')
local failures = require('storage.failures')
local hooks = require('storage.hooks')

local PER_SWEEP, RETRY_MS = 100, 60000

local deadlines = {LEAVE = 'leave'}

function deadlines.set(kind, subject, in_ms)
  db.call('ZADD', 'sd:due:wall', clock.now + in_ms, kind .. ':' .. subject)
end

-- An outage doesn't bring this kind of deadline nearer.
function deadlines.set_in_service_time(kind, subject, in_ms)
  db.call('ZADD', 'sd:due:service', clock.service_now + in_ms, kind .. ':' .. subject)
end

function deadlines.is_set_in_service_time(kind, subject)
  return db.call('ZSCORE', 'sd:due:service', kind .. ':' .. subject) ~= false
end

function deadlines.clear(kind, subject)
  db.call('ZREM', 'sd:due:wall', kind .. ':' .. subject)
  db.call('ZREM', 'sd:due:service', kind .. ':' .. subject)
end

-- Returns false if this node has left the deadline where it was.
local function act_on(key, deadline, now)
  local kind, subject = deadline:match('^([%w_]+):(.+)')
  local _, hook = hooks.each('due_' .. (kind or ''))()
  if not hook then return false end
  local done, answer = failures.isolate('the deadline ' .. deadline, hook, subject)
  if answer == deadlines.LEAVE then return false end
  if not done then
    db.call('ZADD', key, now + RETRY_MS, deadline)
  elseif tonumber(db.call('ZSCORE', key, deadline) or math.huge) <= now then
    -- The hook has neither cleared it nor set it again.
    db.call('ZREM', key, deadline)
  end
  return true
end

-- Returns whether more may be due.
local function sweep(key, now)
  local acted, left = 0, 0
  repeat
    local due = db.call('ZRANGEBYSCORE', key, '-inf', now, 'LIMIT', left, PER_SWEEP)
    for _, deadline in ipairs(due) do
      if act_on(key, deadline, now) then acted = acted + 1 else left = left + 1 end
    end
  until acted >= PER_SWEEP or #due < PER_SWEEP
  return acted >= PER_SWEEP
end

-- Act on a bounded amount of what is due. A `sweep` hook returns true if it has more to do.
function deadlines.sweep()
  local more = false
  for module, hook in hooks.each('sweep') do
    more = select(2, failures.isolate('the sweep of ' .. module, hook, PER_SWEEP)) or more
  end
  more = sweep('sd:due:service', clock.service_now) or more
  more = sweep('sd:due:wall', clock.now) or more
  return {more = more}
end

return deadlines
