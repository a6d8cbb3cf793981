-- uses: keys clock runs boards

local function race_state(race)
  local state = get(
    race_key(race), 'game', 'mode', 'seed', 'chosen_seed', 'starts_at', 'limit_ms', 'cutoff_ms', 'open_table',
    'room', 'date', 'day', 'streak', 'down', 'ghost', 'seats', 'players', 'ended_at', 'spoiled', 'result'
  )
  if not state.game then return nil end
  state.race, state.now, state.runs = race, now, {}
  state.given_back_ms = state.down and down - state.down
  state.sealed = state.mode == 'daily' and daily_is_open(state.game, state.date, state.day)
  for _, id in ipairs(state.result and {} or words(state.players)) do
    state.runs[id] = get(run_key(race, id), 'seq', 'score', 'time_ms', 'dealt', 'outcome', 'conn')
  end
  if state.result and state.mode == 'daily' then
    local key = board_key(state.game, cjson.decode(state.seats)[1].player.bot, 'daily:' .. state.date)
    local merit = call('ZSCORE', key, state.players)
    state.daily_rank, state.daily_total = merit and rank_of(key, merit) or nil, call('ZCARD', key)
  end
  return state
end
