local db = require('storage.db')
local players = require('players.players')
local races = require('races.races')
local refusals = require('storage.refusals')
local rematches = require('rooms.rematches')
local rooms = require('rooms.rooms')

local on = {holds_player = rooms.code_of, player_gone = rooms.remove, player_disconnected = rematches.withdraw}

function on.busy(id)
  if db.call('HEXISTS', players.key(id), 'waiting') == 1 then
    return refusals.new('busy', 'You are waiting in a room: leave it first.')
  end
end

function on.release_player(id)
  rematches.withdraw(id)
  rooms.remove(id)
end

function on.player_seated(id) db.call('HDEL', players.key(id), 'rematch', 'waiting') end

function on.player_left(id)
  if db.call('HEXISTS', players.key(id), 'race') == 0 then rooms.remove(id) end
end

function on.player_renamed(id)
  local code = rooms.code_of(id)
  if code then rooms.notify(code) end
end

function on.race_ended(race)
  local code = db.call('HGET', races.key(race), 'room')
  if not code or db.call('HGET', rooms.key(code), 'live') ~= race then return end
  db.call('HDEL', rooms.key(code), 'live', 'seed')
  rooms.start_if_full_of_newcomers(code)
  rooms.notify(code)
end

function on.describe_player(id, state)
  local player = db.get(players.key(id), 'room', 'latest')
  state.sections.room = player.room and rooms.state(player.room)
  state.welcome.room = state.sections.room and player.room
  local race = player.latest and db.get(races.key(player.latest), 'game', 'room', 'players', 'ended_at')
  if race and race.ended_at then
    local offers = rematches.offers(player.latest)
    local agreed = not race.room and #offers == #db.words(race.players)
    state.sections.rematch = {race = player.latest, game = race.game, offers = offers, agreed = agreed}
  end
end

return on
