-- Many reads in one script. Loading its modules is most of what a read costs, and these share that.

local together = {}

local function reply_to(name, args)
  local module, field = name:match('(.+)%.(.+)')
  return cjson.encode(require(module)[field](cjson.decode(args)))
end

-- `calls` is a list of {function, arguments as JSON}. Each gets a line: its reply, or nothing if it failed.
function together.read_all(calls)
  local lines = {}
  for i, call in ipairs(calls) do
    local is_done, reply = pcall(reply_to, unpack(call))
    lines[i] = is_done and reply or ''
  end
  return table.concat(lines, '\n')
end

return together
