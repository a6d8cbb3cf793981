-- What a seat changes in its own run, apart from moves.

local clock = require('storage.clock')
local db = require('storage.db')
local endings = require('races.endings')
local presence = require('players.presence')
local races = require('races.races')
local refusals = require('storage.refusals')

local requests = {}

-- The node is about to send the player their first board. A race is rated only if all got theirs.
function requests.deal_in(args)
  local key = races.run_key(args.race, args.player)
  local run = db.get(key, 'conn', 'outcome', 'dealt')
  if run.conn ~= args.conn or run.outcome then return {dealt = false} end
  if not run.dealt then db.put(key, {dealt = true, owed = args.owed}) end
  return {dealt = true}
end

requests.stop = presence.as_player(function(me, args)
  local race = db.get(races.key(args.race), 'players', 'starts_at')
  if not db.has_word(race.players, me) then return races.not_yours(args.race) end
  if clock.now < tonumber(race.starts_at) then
    return refusals.new('not_started', "The race hasn't started: wait for the board.")
  end
  endings.run_out(args.race)
  if not endings.end_run(args.race, me, 'stopped') then
    return refusals.new('run_over', 'Your run in this race has ended.')
  end
  return {score = tonumber(db.call('HGET', races.run_key(args.race, me), 'score'))}
end)

return requests
