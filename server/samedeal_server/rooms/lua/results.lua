-- A room's last result, and its tally of wins.

local db = require('storage.db')
local races = require('races.races')
local rooms = require('rooms.rooms')

-- A member who leaves and comes back keeps their count, until the tally has this many others.
local MOST_IN_TALLY = 64

local results = {}

-- A `SettledRace`, or nil if there is no race or it isn't settled.
function results.of(race)
  local found = race and db.get(races.key(race), 'game', 'result')
  if found and found.result then return {race = race, game = found.game, result = found.result} end
end

local function forget_former_members(code, tally)
  local count = 0
  for _ in pairs(tally) do count = count + 1 end
  if count <= MOST_IN_TALLY then return end
  for id in pairs(tally) do
    if rooms.code_of(id) ~= code then tally[id] = nil end
  end
end

-- Count a settled race. First place is a win unless everyone shares it.
function results.count(code, race)
  local standings = cjson.decode(db.call('HGET', races.key(race), 'result')).standings
  local tally = cjson.decode(db.call('HGET', rooms.key(code), 'tally') or '{}')
  for _, standing in ipairs(standings) do
    local own = tally[standing.player.id] or {wins = 0, races = 0}
    local won = standing.place == 1 and standings[#standings].place > 1
    tally[standing.player.id] = {wins = own.wins + (won and 1 or 0), races = own.races + 1}
  end
  forget_former_members(code, tally)
  db.call('HSET', rooms.key(code), 'tally', cjson.encode(tally))
end

return results
