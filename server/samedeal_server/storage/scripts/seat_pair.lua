-- uses: seating

local ids = {}
for i, ticket in ipairs(args.tickets) do
  ids[i] = ticket:match(':(.+)')
  local player = get(player_key(ids[i]), 'queue', 'ticket')
  if player.ticket ~= ticket or player.queue:match('^[^:]+') ~= args.plan.game then return {refused = 'stale'} end
end
return seat(ids)
