-- Finding that an unsettled race's keys are gone or make no sense. Nothing here writes but `keep_spare`.
--
-- sd:spare  hash  unsettled race -> its hash as it was seated, as JSON, less the long fields

local db = require('storage.db')
local races = require('races.races')

local LONG_FIELDS = {solution = true, ghost = true, ghost_run = true}

local damage = {SPARE_KEY = 'sd:spare'}

-- Whatever happens to the race's own keys, this says who was in it and what it was part of.
function damage.keep_spare(race, fields)
  local spare = {}
  for name, value in pairs(fields) do
    if not LONG_FIELDS[name] then spare[name] = value end
  end
  db.call('HSETNX', damage.SPARE_KEY, race, cjson.encode(spare))
end

local function need(holds, key, what)
  if not holds then error(key .. ' ' .. what, 0) end
end

local function need_type(key, kind, may_be_absent)
  local found = db.call('TYPE', key).ok
  need(found == kind or (may_be_absent and found == 'none'), key, found == 'none' and 'is gone' or 'is a ' .. found)
end

-- `fields` says of each whether it is required.
local function need_numbers(key, hash, fields)
  for name, is_required in pairs(fields) do
    local value = hash[name] or not is_required and '0' or ''
    need(value:find('^%d+$'), key, 'has no number as ' .. name)
  end
end

-- Returns whether the run is under way.
local function check_run(race, id)
  local key, log_key = races.run_key(race, id), races.log_key(race, id)
  need_type(key, 'hash')
  local run = db.as_table(db.call('HGETALL', key))
  need_numbers(key, run, {seq = true, score = true, time_ms = true, at = true, lag = false, owed = false})
  need_type(log_key, 'string', run.seq == '0')
  -- The log's moves are counted only by a node that reads them all.
  local ends = db.call('GETRANGE', log_key, 0, 31) .. db.call('GETRANGE', log_key, -16, -1)
  need(ends:find(run.seq == '0' and '^$' or '^[%w:-]+@%d+ .*@%d+ $'), log_key, "doesn't hold the run's moves")
  return not run.outcome
end

local function check(race)
  local key = races.key(race)
  need_type(key, 'hash')
  if races.needs_newer_node(race) then return end
  local hash = db.as_table(db.call('HGETALL', key))
  for _, name in ipairs({'game', 'mode', 'flags', 'seed', 'players'}) do need(hash[name], key, 'has no ' .. name) end
  need_numbers(key, hash, {starts_at = true, limit_ms = true, cutoff_ms = true, running = true, long = true})
  need(pcall(cjson.decode, hash.seats), key, 'has no JSON as seats')
  local running = 0
  for _, id in ipairs(db.words(hash.players)) do running = running + (check_run(race, id) and 1 or 0) end
  need(running == tonumber(hash.running), key, 'miscounts the runs under way')
end

function damage.is_unsettled(race) return db.call('HEXISTS', damage.SPARE_KEY, race) == 1 end

-- What is wrong with the race, for the log; or nil. A settled race may be gone for good reasons.
function damage.of(race)
  if not damage.is_unsettled(race) then return nil end
  local is_whole, cause = pcall(check, race)
  return not is_whole and (type(cause) == 'table' and cause.err or cause) or nil
end

function damage.is_voided(race) return redis.pcall('HEXISTS', races.key(race), 'voided') == 1 end

function damage.read_damage(args) return {cause = damage.of(args.race), voided = damage.is_voided(args.race)} end

return damage
