-- Every key of store format 1. The kind always comes first and ids last, so that no text from a
-- client can name a key of another kind. Flags are '1' or absent; lists are space-separated.
--
-- sd:format              string  the store's format
-- sd:secret              string  what the dailies' seeds are derived from
-- sd:clock               hash    beat (when a node last served), down (total ms of outage),
--                                long (outages over 10 s), skew (ms added to the time; for tests)
-- sd:nodes               zset    node -> end of its lease, in service time
-- sd:present:NODE        hash    connection -> player
-- sd:due:wall            zset    clock:RACE or settle:RACE -> when
-- sd:due:service         zset    clock:RACE, idle:RACE or gone:PLAYER -> when, in service time
-- sd:players             zset    player -> when to forget them
-- sd:token:SHA256        string  the player whose token it is
-- sd:player:PLAYER       hash    name, bot, token (hashed), created_at, banned, name_locked;
--                                conn, since; race (unfinished run), latest, unsettled;
--                                queue, ticket; room, waiting; rematch; no_shows, no_show_at;
--                                rating:GAME ("mu sigma races"), streak:GAME ("day length best")
-- sd:history:PLAYER      list    JSON, newest first
-- sd:queue:POOL          zset    ticket ("since:player") -> rating; POOL is GAME:humans or GAME:bots
-- sd:room:CODE           hash    game, seats, time_limit_s, seed, open_table, members, starting,
--                                live (race under way), latest, nodes (of watchers)
-- sd:race:RACE           hash    the plan (see seating.lua), starts_at, seats (JSON), players,
--                                running, nodes, ended_at, spoiled; once settled, result and record
-- sd:run:RACE:PLAYER     hash    conn, seq, at (the last move's time), score, time_ms, dealt, outcome;
--                                once settled, tail (the end of its log)
-- sd:log:RACE:PLAYER     string  "move@ms " for each move
-- sd:unfinished          zset    race -> starts_at
-- sd:live                zset    the same, for public races
-- sd:live:GAME           zset    the same, for one game's
-- sd:daily:GAME:DATE     hash    seed, solution, running
-- sd:tried:GAME:DATE     hash    player -> race
-- sd:clears:GAME:PLAYER  zset    race -> time_ms, the best ten
-- sd:board:POOL:BOARD    zset    player -> merit; BOARD is rating, fastest, daily:DATE or season:MONTH

local DAY_MS = 86400000
local call = redis.call

local function player_key(id) return 'sd:player:' .. id end
local function race_key(race) return 'sd:race:' .. race end
local function run_key(race, id) return 'sd:run:' .. race .. ':' .. id end
local function log_key(race, id) return 'sd:log:' .. race .. ':' .. id end
local function room_key(code) return 'sd:room:' .. code end
local function daily_key(game, date) return 'sd:daily:' .. game .. ':' .. date end
local function tried_key(game, date) return 'sd:tried:' .. game .. ':' .. date end
local function clears_key(game, id) return 'sd:clears:' .. game .. ':' .. id end
local function pool(game, bot) return game .. (bot and ':bots' or ':humans') end
local function board_key(game, bot, board) return 'sd:board:' .. pool(game, bot) .. ':' .. board end
local function node_of(conn) return conn:match('^[^:]+') end

-- The named fields of a hash, as a table without the absent ones.
local function get(key, ...)
  local names, fields = {...}, {}
  for i, value in ipairs(call('HMGET', key, ...)) do fields[names[i]] = value or nil end
  return fields
end

-- Numbers go in as text made here, since some Redis versions would write them with an exponent.
local function put(key, fields)
  local flat = {}
  for name, value in pairs(fields) do
    if value then
      flat[#flat + 1] = name
      flat[#flat + 1] = value == true and '1' or tostring(value)
    end
  end
  call('HSET', key, unpack(flat))
end

local function words(text)
  local list = {}
  for word in (text or ''):gmatch('%S+') do list[#list + 1] = word end
  return list
end

local function has(text, word) return (' ' .. (text or '') .. ' '):find(' ' .. word .. ' ', 1, true) end

local function without(text, unwanted)
  local list = {}
  for _, word in ipairs(words(text)) do
    if word ~= unwanted then list[#list + 1] = word end
  end
  return list
end

local function public_player(id)
  local player = get(player_key(id), 'name', 'bot')
  return {id = id, name = player.name or '?', bot = player.bot ~= nil}
end
