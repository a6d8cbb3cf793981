-- The daily challenge. A player's hash has `streak:GAME` ("day length best") and
-- `attempt_at:GAME` (when the last attempt began), and an attempt's race has `day` and `streak` in
-- its hash. A day is counted from 1970, in UTC.
--
-- sd:secret           string  what the dailies' seeds are derived from
-- sd:daily:GAME:DATE  hash    seed, solution, running (attempts under way)
-- sd:tried:GAME:DATE  hash    player -> the race of their attempt

local boards = require('leaderboards.boards')
local clock = require('storage.clock')
local db = require('storage.db')
local hooks = require('storage.hooks')
local players = require('players.players')
local presence = require('players.presence')
local refusals = require('storage.refusals')
local results = require('leaderboards.results')
local seating = require('races.seating')

local daily = {}

function daily.key(game, date) return 'sd:daily:' .. game .. ':' .. date end

local function tried_key(game, date) return 'sd:tried:' .. game .. ':' .. date end

function daily.attempt_of(id, game, date) return db.call('HGET', tried_key(game, date), id) or nil end

function daily.forget_attempts(id, dates)
  for _, field in ipairs(db.call('HKEYS', players.key(id))) do
    local game = field:match('^streak:(.+)')
    for _, date in ipairs(game and dates or {}) do db.call('HDEL', tried_key(game, date), id) end
  end
end

function daily.give_back(id, game, date) db.call('HDEL', tried_key(game, date), id) end

-- A streak lasts for 48 hours from an attempt, so that two of a player's own days keep it wherever
-- UTC's midnight falls in them. An attempt stored without its time counts from the start of its day.
function daily.streak_of(id, game)
  local streak, began = unpack(db.call('HMGET', players.key(id), 'streak:' .. game, 'attempt_at:' .. game))
  local day, length, best = unpack(db.words(streak or '0 0 0'))
  local since = math.max(tonumber(began or 0), day * clock.DAY_MS)
  return {day = tonumber(day), ends_at = since + 2 * clock.DAY_MS, length = tonumber(length), best = tonumber(best)}
end

-- A sentence for as long as someone can still play that day's deal, and then nil.
function daily.why_sealed(game, date, day)
  local running = tonumber(db.call('HGET', daily.key(game, date), 'running') or 0)
  if clock.now < (day + 1) * clock.DAY_MS or running > 0 then
    return 'That daily stays secret until its day and its last run have ended.'
  end
end

function daily.read_deal(args)
  local deal = db.get(daily.key(args.game, args.date), 'seed', 'solution')
  deal.why_sealed = daily.why_sealed(args.game, args.date, args.day)
  return deal
end

-- The store's secret. The first one offered is kept.
function daily.agree_secret(args)
  db.call('SET', 'sd:secret', args.secret, 'NX')
  return {secret = db.call('GET', 'sd:secret')}
end

-- A day's deal. The first one offered is kept, so a change of solver can't change it.
function daily.agree_deal(args)
  local key = daily.key(args.game, args.date)
  if db.call('HSETNX', key, 'seed', args.seed) == 1 then
    db.call('HSET', key, 'solution', args.solution)
    db.call('EXPIRE', key, boards.KEEP_DATED_S)
  end
  return daily.read_deal(args)
end

-- The day's board, with the attempt and the streak of `args.player`.
function daily.read_standing(args)
  local page = boards.read_page({
    game = args.game, bots = args.bots, board = 'daily:' .. args.date, offset = 0, limit = 0, player = args.player,
  })
  if args.player then
    page.attempt = daily.attempt_of(args.player, args.game, args.date)
    page.struck = page.attempt and results.is_struck(args.player, page.attempt)
    page.streak = daily.streak_of(args.player, args.game)
  end
  return page
end

local function extend_streak(id, game, day)
  local streak = daily.streak_of(id, game)
  -- The day's first attempt was voided, and has been counted.
  if streak.day == day then return streak.length end
  local length = clock.now < streak.ends_at and streak.length + 1 or 1
  db.put(players.key(id), {
    ['streak:' .. game] = day .. ' ' .. length .. ' ' .. math.max(length, streak.best),
    ['attempt_at:' .. game] = clock.now,
  })
  return length
end

daily.seat = seating.once(presence.as_player(function(me, args)
  local plan = args.plan
  local key, tried = daily.key(plan.game, plan.date), tried_key(plan.game, plan.date)
  local is_today = math.floor(clock.now / clock.DAY_MS) == args.day
  if not is_today or db.call('HGET', key, 'seed') ~= plan.seed then return refusals.stale() end
  local attempt = daily.attempt_of(me, plan.game, plan.date)
  if attempt then
    return refusals.new('already_played', "You have had your attempt at today's daily.", 'attempted', {race = attempt})
  end
  local refusal = presence.why_busy(me)
  if refusal then return refusal end

  db.call('HSET', tried, me, args.race)
  db.call('EXPIRE', tried, boards.KEEP_DATED_S)
  db.call('HINCRBY', key, 'running', 1)
  plan.day, plan.streak = args.day, extend_streak(me, plan.game, args.day)
  hooks.run('daily_started', me, args)
  return seating.seat(args, {me})
end))

return daily
