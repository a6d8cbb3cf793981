local clock = require('storage.clock')
local db = require('storage.db')
local players = require('players.players')
local queue = require('matchmaking.queue')
local races = require('races.races')
local refusals = require('storage.refusals')

local NO_SHOW_MEMORY_MS = 3600000

local on = {}

on.release_player = queue.remove
on.player_seated = queue.remove
on.player_disconnected = queue.remove

function on.is_queued(id) return db.call('HEXISTS', players.key(id), 'queue') == 1 end

function on.busy(id)
  if on.is_queued(id) then return refusals.new('busy', 'You are waiting in a queue: leave it first.') end
end

function on.describe_player(id, state) state.sections.queue = {games = queue.games_of(id)} end

-- A no-show counts at once, not when the race settles: the opponent may play on for minutes.
function on.no_show(id, race)
  if not races.has_flag(race, 'rated') then return end
  local player = db.get(players.key(id), 'no_shows', 'no_show_at')
  local recent = player.no_show_at and clock.now - player.no_show_at < NO_SHOW_MEMORY_MS
  db.put(players.key(id), {no_shows = recent and player.no_shows + 1 or 1, no_show_at = clock.now})
end

return on
