-- Calling off a damaged race. It is made anew from its spare, as settled with no winner and no
-- record, so that all who wait for it hear of its end in the usual way. Its hash has `voided`.

local clock = require('storage.clock')
local damage = require('races.damage')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local endings = require('races.endings')
local failures = require('storage.failures')
local hooks = require('storage.hooks')
local notify = require('storage.notify')
local players = require('players.players')
local presence = require('players.presence')
local races = require('races.races')

local KEEP_S = 3600

local voiding = {}

local function result_of(seats)
  local standings, seqs = {}, {}
  for i, seat in ipairs(cjson.decode(seats)) do
    standings[i] = {player = seat.player, place = 1, score = 0, time_ms = 0, outcome = 'voided'}
    seqs[seat.player.id] = 0
  end
  return cjson.encode({rated = false, standings = standings, seqs = seqs})
end

local function free(race, id)
  db.call('DEL', races.run_key(race, id), races.log_key(race, id))
  local player = db.get(players.key(id), 'race', 'unsettled')
  if player.race == race then db.call('HDEL', players.key(id), 'race') end
  if player.unsettled then
    db.call('HSET', players.key(id), 'unsettled', table.concat(db.words_without(player.unsettled, race), ' '))
  end
  presence.notify(id)
end

local function void(race, cause)
  local key, spare = races.key(race), cjson.decode(db.call('HGET', damage.SPARE_KEY, race))
  db.call('HDEL', damage.SPARE_KEY, race)
  db.call('DEL', key)
  spare.voided, spare.result, spare.ended_at = true, result_of(spare.seats), clock.now
  db.put(key, spare)
  db.call('EXPIRE', key, KEEP_S)
  notify.node(THIS_NODE, 'voided', race, cause)
  -- The list of those that subscribed is lost with the hash.
  for _, node in ipairs(db.call('ZRANGE', 'sd:nodes', 0, -1)) do notify.node(node, 'race', race) end

  local what = 'voiding the race ' .. race
  for _, id in ipairs(db.words(spare.players)) do failures.isolate(what, free, race, id) end
  if db.call('ZSCORE', 'sd:unfinished', race) then failures.isolate(what, endings.end_race, race) end
  deadlines.clear('settle', race)
  for module, hook in hooks.each('race_voided') do failures.isolate(what .. ' in ' .. module, hook, race) end
end

-- Void the race if it is damaged, and return whether it was. A later release's race is left to it.
function voiding.check(race, cause)
  cause = damage.of(race) or cause
  if not (cause and damage.is_unsettled(race)) then return false end
  local spare, known = cjson.decode(db.call('HGET', damage.SPARE_KEY, race)), require('bundle')
  if not (known.games[spare.game] and known.modes[spare.mode]) then return false end
  void(race, cause)
  return true
end

-- `args.cause` is damage that only a node can see, such as a move that the rules don't allow.
-- The reply is `voided` also if another who found the damage came first.
function voiding.void_if_damaged(args)
  return {voided = voiding.check(args.race, args.cause) or damage.is_voided(args.race)}
end

-- Look at a few races, so that damage is found even where nobody plays.
function voiding.patrol(count)
  for _, race in ipairs(db.call('HRANDFIELD', damage.SPARE_KEY, count)) do voiding.check(race) end
end

return voiding
