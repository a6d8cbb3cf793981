-- uses: keys boards
-- Take one player's result in one race off the daily, season and fastest boards.

local race = get(race_key(args.race), 'game', 'mode', 'date', 'players', 'result')
if not race.game then return {refused = 'no_race'} end
if not has(race.players, args.player) then return {refused = 'not_their_race'} end
if not race.result then return {refused = 'unfinished'} end
local id, boards = args.player, {}
local bot = call('HGET', player_key(id), 'bot')

if race.mode == 'daily' then
  local daily = board_key(race.game, bot, 'daily:' .. race.date)
  local season = board_key(race.game, bot, 'season:' .. race.date:sub(1, 7))
  local merit = call('ZSCORE', daily, id)
  if merit then
    call('ZREM', daily, id)
    if tonumber(call('ZINCRBY', season, '-' .. merit, id)) <= 0 then call('ZREM', season, id) end
    boards = {'daily', 'season'}
  end
end
if call('ZREM', clears_key(race.game, id), args.race) == 1 then
  post_fastest(race.game, id, bot)
  boards = {'fastest'}
end
return {boards = boards}
