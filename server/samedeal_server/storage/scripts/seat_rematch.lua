-- uses: seating

local ids = rematch_offers(args.after)
if #ids < 2 or #ids < #players_of(args.after) then return {refused = 'stale'} end
return seat(ids)
