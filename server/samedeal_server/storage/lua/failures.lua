-- Redis doesn't undo a script that fails halfway. A script with independent parts therefore tries
-- each one here, and the node logs those that failed.

local notify = require('storage.notify')

local failures = {}

-- Returns whether `work` ran to its end, and its result.
function failures.isolate(what, work, ...)
  local done, result = pcall(work, ...)
  if done then return true, result end
  notify.node(THIS_NODE, 'failed', what, type(result) == 'table' and result.err or tostring(result))
  return false
end

return failures
