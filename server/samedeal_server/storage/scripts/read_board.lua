-- uses: keys boards
-- A page of a board, and one player's own line. Each line costs O(log n).

local key = board_key(args.game, args.bots, args.board)
local date = args.board:match('^daily:(.+)')

local function line(id, merit)
  local found = {player = public_player(id), merit = merit, rank = rank_of(key, merit)}
  if args.board == 'rating' then found.rating = call('HGET', player_key(id), 'rating:' .. args.game) or nil end
  if args.board == 'fastest' then found.race = call('ZRANGE', clears_key(args.game, id), 0, 0)[1] end
  if date then found.race = call('HGET', tried_key(args.game, date), id) or nil end
  return found
end

local page = {offset = args.offset, total = call('ZCARD', key), lines = {}}
if args.around then
  local position = call('ZREVRANK', key, args.around)
  if not position then return {refused = 'not_on_board'} end
  page.offset = math.max(0, math.min(position - math.floor(args.limit / 2), page.total - args.limit))
end
if args.limit > 0 and page.offset < page.total then
  local flat = call('ZRANGE', key, tostring(page.offset), tostring(page.offset + args.limit - 1), 'REV', 'WITHSCORES')
  for i = 1, #flat, 2 do page.lines[#page.lines + 1] = line(flat[i], flat[i + 1]) end
end
if args.player then
  local merit = call('ZSCORE', key, args.player)
  page.own = merit and line(args.player, merit) or nil
  if date then
    page.attempt = call('HGET', tried_key(args.game, date), args.player) or nil
    page.streak = streak_of(args.player, args.game)
  end
end
return page
