-- The points of a player's rating graph.
--
-- sd:graph:GAME:PLAYER  list  "races at rating" after rated races, oldest first

local db = require('storage.db')

local POINTS_KEPT = 200

local graph = {}

function graph.key(id, game) return 'sd:graph:' .. game .. ':' .. id end

local function point(races, at, rating) return string.format('%.0f %.0f %.0f', races, at, rating) end

-- Keep both ends, and between them every second race, or fourth, or eighth: about half the room.
local function thin(key, races)
  local all, step = db.call('LRANGE', key, 0, -1), 2
  local span = races - db.words(all[1])[1]
  while span / step > POINTS_KEPT * 0.6 do step = step * 2 end
  db.call('DEL', key)
  for i, each in ipairs(all) do
    if i == 1 or i == #all or db.words(each)[1] % step == 0 then db.call('RPUSH', key, each) end
  end
end

function graph.add(id, game, at, run)
  local key = graph.key(id, game)
  if db.call('EXISTS', key) == 0 then
    db.call('RPUSH', key, point(run.races - 1, at, run.rating - run.rating_change))
  end
  if db.call('RPUSH', key, point(run.races, at, run.rating)) > POINTS_KEPT then thin(key, run.races) end
end

function graph.points(id, game)
  local found = db.call('LRANGE', graph.key(id, game), 0, -1)
  for i, each in ipairs(found) do found[i] = db.words(each) end
  return found
end

return graph
