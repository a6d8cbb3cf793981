-- uses: keys serving players

local RECENT_MS = 600000

local player = get(player_key(args.player), 'conn', 'since', 'banned', 'race', 'latest', 'unsettled', 'queue', 'room')
player.now, player.unsettled = now, words(player.unsettled)
player.room = player.room and room_state(player.room)
if player.latest then
  local race = get(race_key(player.latest), 'game', 'room', 'players', 'ended_at')
  player.latest_is_recent = race.ended_at ~= nil and now - race.ended_at < RECENT_MS
  if race.ended_at then
    local offers = rematch_offers(player.latest)
    player.rematch = {
      race = player.latest, game = race.game, offers = offers,
      agreed = not race.room and #offers == #words(race.players),
    }
  end
end
return player
