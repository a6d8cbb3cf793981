-- A player's entries on the boards. Those of a banned player are kept aside, and change there just
-- as they would have on the boards, so the end of a ban only has to move them back.
--
-- sd:board:POOL:BOARD  zset  player -> points; POOL is GAME:humans or GAME:bots, and BOARD is
--                            established, rating, fastest, daily:DATE or season:MONTH
-- sd:hidden:PLAYER     zset  a board's key -> the points that the banned player has on it

local db = require('storage.db')
local players = require('players.players')

local entries = {KEEP_DATED_S = 732 * 86400, UNDATED = {'established', 'rating', 'fastest'}}

function entries.board_key(game, bot, board)
  return 'sd:board:' .. game .. (bot and ':bots:' or ':humans:') .. board
end

function entries.hidden_key(id) return 'sd:hidden:' .. id end

-- The sorted set that holds the player's points for a board, and their member in it.
local function place(id, game, board)
  local player = db.get(players.key(id), 'bot', 'banned')
  local key = entries.board_key(game, player.bot, board)
  if player.banned then return entries.hidden_key(id), key end
  return key, id
end

local function keep_if_dated(key)
  if key:find(':daily:') or key:find(':season:') then db.call('EXPIRE', key, entries.KEEP_DATED_S) end
end

function entries.get(id, game, board) return db.call('ZSCORE', place(id, game, board)) or nil end

-- With no points, the player leaves the board.
function entries.set(id, game, board, points)
  local key, member = place(id, game, board)
  if not points then return db.call('ZREM', key, member) end
  db.call('ZADD', key, points, member)
  keep_if_dated(key)
end

function entries.add(id, game, board, points)
  local key, member = place(id, game, board)
  db.call('ZINCRBY', key, points, member)
  keep_if_dated(key)
end

-- Calls `visit` with the key of each board that the player can be on, if they played on those dates.
local function each_board(id, dates, visit)
  local bot, names = players.public(id).bot, {unpack(entries.UNDATED)}
  for i, date in ipairs(dates) do
    names[#names + 1] = 'daily:' .. date
    if i == 1 or date:sub(9) == '01' then names[#names + 1] = 'season:' .. date:sub(1, 7) end
  end
  for game in pairs(require('bundle').games) do
    for _, name in ipairs(names) do visit(entries.board_key(game, bot, name)) end
  end
end

-- At a ban. `dates` are consecutive days, from the first whose board the player can be on.
function entries.hide(id, dates)
  each_board(id, dates, function(key)
    local points = db.call('ZSCORE', key, id)
    if not points then return end
    db.call('ZADD', entries.hidden_key(id), points, key)
    db.call('ZREM', key, id)
  end)
end

-- At the end of a ban. The boards of days before `dates` have expired meanwhile.
function entries.restore(id, dates)
  each_board(id, dates, function(key)
    local points = db.call('ZSCORE', entries.hidden_key(id), key)
    if not points then return end
    db.call('ZADD', key, points, id)
    keep_if_dated(key)
  end)
  db.call('DEL', entries.hidden_key(id))
end

return entries
