-- uses: keys clock hints
-- Every way that a run ends comes through end_run:
--   cleared, stuck, move_limit   by its own move (append.lua)
--   stopped                      stop.lua; a practice left for something else; a ban
--   timeout                      run_out
--   beaten                       the other of two clears (append.lua), or a ghost does (run_out)
--   absent                       no first move, or no connection (sweep.lua)

-- The node that ends a race settles it at once; the sweep does it if that node dies first.
local SETTLE_GRACE_MS = 1500

-- Newcomers who took every seat during a race have nobody's rematch to wait for.
local function start_if_full_of_newcomers(code)
  local room = get(room_key(code), 'members', 'seats')
  local members = words(room.members)
  if #members < tonumber(room.seats) then return end
  for _, id in ipairs(members) do
    if call('HEXISTS', player_key(id), 'waiting') == 0 then return end
  end
  call('HSET', room_key(code), 'starting', '1')
end

local function end_race(race)
  local key = race_key(race)
  local plan = get(key, 'game', 'mode', 'date', 'room', 'long')
  put(key, {ended_at = now, spoiled = long_outages > tonumber(plan.long)})
  call('ZREM', 'sd:due:service', 'clock:' .. race, 'idle:' .. race)
  call('ZREM', 'sd:due:wall', 'clock:' .. race)
  call('ZADD', 'sd:due:wall', now + SETTLE_GRACE_MS, 'settle:' .. race)
  for _, list in ipairs({'sd:unfinished', 'sd:live', 'sd:live:' .. plan.game}) do call('ZREM', list, race) end
  if plan.mode == 'daily' then call('HINCRBY', daily_key(plan.game, plan.date), 'running', -1) end
  if plan.room and call('HGET', room_key(plan.room), 'live') == race then
    call('HDEL', room_key(plan.room), 'live', 'seed')
    start_if_full_of_newcomers(plan.room)
    hint_room(plan.room)
  end
end

local function end_run(race, id, outcome)
  local run = get(run_key(race, id), 'seq', 'outcome')
  if not run.seq or run.outcome then return false end
  call('HSET', run_key(race, id), 'outcome', outcome)
  call('HDEL', player_key(id), 'race')
  if call('HINCRBY', race_key(race), 'running', -1) == 0 then end_race(race) end
  hint_followers(race_key(race), 'race', race)
  return true
end

local function players_of(race) return words(call('HGET', race_key(race), 'players')) end

local function run_out(race)
  local outcome = call('HGET', race_key(race), 'cutoff_outcome')
  for _, id in ipairs(players_of(race)) do end_run(race, id, outcome) end
end

-- A daily keeps the outage total of its start, and its clock leaves out what has come since.
local function elapsed(starts_at, down_at_start)
  return now - starts_at - (down_at_start and down - down_at_start or 0)
end

local function daily_is_open(game, date, day)
  return now < (day + 1) * DAY_MS or tonumber(call('HGET', daily_key(game, date), 'running') or 0) > 0
end
