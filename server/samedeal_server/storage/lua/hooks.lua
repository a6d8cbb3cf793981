-- Hooks let a feature act within another's atomic step, without that one knowing of it. A feature's
-- lua/hooks.lua defines each as `on.NAME`, at the start of a line. They must not depend on each other's
-- order. docs/contributors/extending.md lists the hooks.

local hooks = {}

-- Iterates over the features that have this hook: the module's name, and its function.
function hooks.each(name)
  local modules, i = require('hook_index').modules_with(name), 0
  return function()
    i = i + 1
    if modules[i] then return modules[i], require(modules[i])[name] end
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
