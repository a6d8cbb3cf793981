-- A script that turns a request down returns one of these, and the node raises it as a `Refusal`.

local refusals = {}

-- `code` and `message` go to the client. `reason` and `facts` are for the Python that made the call.
function refusals.new(code, message, reason, facts)
  return {refused = code, message = message, reason = reason, facts = facts}
end

-- For a call that was worked out from something that has changed since.
function refusals.stale()
  return refusals.new('unavailable', 'The server was overtaken by another change: try again.', 'stale')
end

return refusals
