-- Hooks let a feature act within another's atomic step, without that one knowing of it. A feature's
-- lua/hooks.lua returns its functions by the hook's name. They must not depend on each other's order.
-- docs/architecture.md lists the hooks.

local hooks = {}

-- Iterates over the features that have this hook: the module's name, and its function.
function hooks.each(name)
  local modules, i = require('bundle').hooks, 0
  return function()
    while i < #modules do
      i = i + 1
      local hook = require(modules[i])[name]
      if hook then return modules[i], hook end
    end
  end
end

function hooks.run(name, ...)
  for _, hook in hooks.each(name) do hook(...) end
end

-- The first answer that isn't nil or false.
function hooks.ask(name, ...)
  for _, hook in hooks.each(name) do
    local answer = hook(...)
    if answer then return answer end
  end
end

return hooks
