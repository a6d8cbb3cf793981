-- uses: keys serving players
-- Act on what has fallen due, a bounded amount at a time. Every node runs this.

local MOST, SETTLE_AGAIN_MS, NO_SHOW_MEMORY_MS = 100, 2000, 3600000
local more, unsettled = false, {}

local function due(key, by)
  local members = call('ZRANGEBYSCORE', key, '-inf', by, 'LIMIT', 0, MOST)
  more = more or #members == MOST
  return members
end

local deadlines = {clock = run_out}

function deadlines.settle(race)
  if call('EXISTS', race_key(race)) == 0 then return end
  call('ZADD', 'sd:due:wall', now + SETTLE_AGAIN_MS, 'settle:' .. race)
  unsettled[#unsettled + 1] = race
end

local function count_no_show(id)
  local player = get(player_key(id), 'no_shows', 'no_show_at')
  local recent = player.no_show_at and now - player.no_show_at < NO_SHOW_MEMORY_MS
  put(player_key(id), {no_shows = recent and player.no_shows + 1 or 1, no_show_at = now})
end

-- A no-show counts now, not when the race settles: the opponent may play on for minutes.
function deadlines.idle(race)
  for _, id in ipairs(players_of(race)) do
    if call('HGET', run_key(race, id), 'seq') == '0' and end_run(race, id, 'absent') then
      if tonumber(call('HGET', race_key(race), 'long')) == long_outages then count_no_show(id) end
    end
  end
end

function deadlines.gone(id)
  local race = call('HGET', player_key(id), 'race')
  if race and (#players_of(race) > 1 or call('HEXISTS', race_key(race), 'ghost') == 1) then
    end_run(race, id, 'absent')
  end
  leave_room(id)
end

local function forget(id)
  local key = player_key(id)
  local player = get(key, 'token', 'bot', 'conn', 'race', 'room')
  if player.conn or player.race or player.room then return remember(id) end
  for _, field in ipairs(call('HKEYS', key)) do
    local game = field:match('^rating:(.+)')
    if game then
      call('ZREM', board_key(game, player.bot, 'rating'), id)
      call('ZREM', board_key(game, player.bot, 'fastest'), id)
      call('DEL', clears_key(game, id))
    end
  end
  call('DEL', key, 'sd:token:' .. (player.token or ''), 'sd:history:' .. id)
  call('ZREM', 'sd:players', id)
end

local dead = due('sd:nodes', now - down)[1]
if dead then
  local conns = call('HRANDFIELD', 'sd:present:' .. dead, MOST)
  for _, conn in ipairs(conns) do disconnect(conn) end
  if #conns < MOST then call('ZREM', 'sd:nodes', dead) end
  more = true
end
for _, calendar in ipairs({{'sd:due:service', now - down}, {'sd:due:wall', now}}) do
  for _, member in ipairs(due(calendar[1], calendar[2])) do
    call('ZREM', calendar[1], member)
    local kind, subject = member:match('^(%a+):(.+)')
    deadlines[kind](subject)
  end
end
for _, id in ipairs(due('sd:players', now)) do forget(id) end
return {unsettled = unsettled, more = more}
