local db = require('storage.db')
local races = require('races.races')
local state = require('races.state')

local listing = {}

-- The newest listed races, of one game or of all. One that is damaged is left out.
function listing.read_races(args)
  local key, found = races.listed_key(args.game), {}
  for _, race in ipairs(db.call('ZRANGE', key, 0, args.limit - 1, 'REV')) do
    local is_read, listed = pcall(state.of, race)
    found[#found + 1] = is_read and listed or nil
  end
  return {total = db.call('ZCARD', key), races = found}
end

return listing
