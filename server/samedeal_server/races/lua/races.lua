-- Where a race is stored, and what it says about itself.
--
-- sd:race:RACE        hash    the `Plan`, with the fields that its feature adds; starts_at, seats
--                             (JSON), players, running (runs under way), nodes; down and long (the
--                             outages before it); ended_at, spoiled; once settled, result and record
-- sd:run:RACE:PLAYER  hash    conn, seq, score, time_ms, dealt (the board was sent), outcome; at, lag
--                             and owed (see run_clock.lua); beaten_at (the time of the other run's
--                             clear); once settled, tail (the end of its log)
-- sd:log:RACE:PLAYER  string  "move@ms " for each move
-- sd:unfinished       zset    race -> starts_at
-- sd:live             zset    the same, for listed races
-- sd:live:GAME        zset    the same, for one game's
--
-- A player's hash has `race` (that of their unfinished run), `latest` and `unsettled`.

local archive = require('storage.archive')
local db = require('storage.db')
local hooks = require('storage.hooks')
local players = require('players.players')
local refusals = require('storage.refusals')

local races = {}

races.FIRST_MOVE_MS = 30000

function races.key(race) return 'sd:race:' .. race end
function races.run_key(race, id) return 'sd:run:' .. race .. ':' .. id end
function races.log_key(race, id) return 'sd:log:' .. race .. ':' .. id end
function races.listed_key(game) return game and 'sd:live:' .. game or 'sd:live' end

-- One step through the keys of the races that are in Redis. Returns the next cursor too.
function races.scan(cursor)
  return unpack(db.call('SCAN', cursor, 'MATCH', races.key('*'), 'COUNT', 1000, 'TYPE', 'hash'))
end

-- If the race is in the archive, the script that returns one of these is run again, and finds it.
function races.not_found(race, message)
  return archive.or_ask(refusals.new('not_found', message), race, races.key(race))
end

function races.unknown(race) return races.not_found(race, 'There is no race with that id.') end
function races.not_yours(race) return races.not_found(race, 'You have no run in a race with that id.') end
function races.unfinished() return refusals.new('not_revealed', 'That race is still going.') end

function races.players_of(race) return db.words(db.call('HGET', races.key(race), 'players')) end

-- A race keeps the names that it was seated with, and its result and record take them from there.
function races.rename_in_unsettled(id)
  for _, race in ipairs(db.words(db.call('HGET', players.key(id), 'unsettled'))) do
    local seats = cjson.decode(db.call('HGET', races.key(race), 'seats') or '[]')
    for _, seat in ipairs(seats) do
      if seat.player.id == id then
        seat.player = players.public(id)
        db.call('HSET', races.key(race), 'seats', cjson.encode(seats))
      end
    end
  end
end

-- The flags are those of samedeal_protocol/modes.py.
function races.has_flag(race, flag) return db.has_word(db.call('HGET', races.key(race), 'flags'), flag) end

-- Whether a later release made the race, in a game or mode that this one doesn't have.
function races.needs_newer_node(race)
  local known, plan = require('bundle'), db.get(races.key(race), 'game', 'mode')
  return plan.game ~= nil and not (known.games[plan.game] and known.modes[plan.mode])
end

-- A sentence on why the race's deal is secret although the race may be over, or nil.
function races.why_sealed(race)
  if not races.has_flag(race, 'sealed') then return nil end
  if races.needs_newer_node(race) then return "This node can't tell whether that race is still secret." end
  return hooks.ask('why_sealed', race)
end

return races
