-- The board `established`: those on `rating` who have had enough contested races, and raced lately.
--
-- sd:established  zset  GAME:PLAYER -> when the player's place on that game's board lapses

local clock = require('storage.clock')
local contests = require('ratings.contests')
local db = require('storage.db')
local entries = require('leaderboards.entries')

local ACTIVE_MS = 30 * clock.DAY_MS

local established = {}

-- What the player lacks for a place, as the protocol's `Needs`, or nil if they lack nothing.
function established.needs(id, game)
  local had = contests.of(id, game)
  local needs = {
    races = contests.RACES - had.races,
    opponents = contests.OPPONENTS - had.opponents,
    recent_race = had.raced_at + ACTIVE_MS <= clock.now,
  }
  if needs.races > 0 or needs.opponents > 0 or needs.recent_race then return needs end
end

function established.remove(id, game)
  entries.set(id, game, 'established', nil)
  db.call('ZREM', 'sd:established', game .. ':' .. id)
end

function established.update(id, game)
  if established.needs(id, game) then return established.remove(id, game) end
  entries.set(id, game, 'established', entries.get(id, game, 'rating'))
  db.call('ZADD', 'sd:established', contests.of(id, game).raced_at + ACTIVE_MS, game .. ':' .. id)
end

-- Returns whether more may be due.
function established.remove_lapsed(most)
  local due = db.call('ZRANGEBYSCORE', 'sd:established', '-inf', clock.now, 'LIMIT', 0, most)
  for _, place in ipairs(due) do
    local game, id = place:match('(.+):(.+)')
    established.remove(id, game)
  end
  return #due == most
end

return established
