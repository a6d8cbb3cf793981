-- How many bytes of races a player, and their network, may have stored. A run is charged for when
-- it is seated, and its moves when it is settled. Once either has no more, starts are refused.
--
-- Unless the limits are lifted, a connected player's hash has `network`, and so has each of their runs.

local db = require('storage.db')
local players = require('players.players')
local quotas = require('players.quotas')
local races = require('races.races')

local RUN_BYTES, MOVE_BYTES = 1000, 4

local allowance = {}

local function buckets(id, network)
  return {
    {name = 'stored', who = id, burst = 2e6, per_s = 800, too_many = 'You have started too many races'},
    {name = 'stored', who = network, burst = 40e6, per_s = 2400, too_many = 'Too many races from your address'},
  }
end

-- The refusal for a player who may start no race just now, or nil.
function allowance.why_not(id)
  local network = db.call('HGET', players.key(id), 'network')
  return network and quotas.why_not(buckets(id, network), RUN_BYTES) or nil
end

function allowance.charge_run(race, id, network, head_start)
  db.call('HSET', races.run_key(race, id), 'network', network)
  quotas.charge(buckets(id, network), RUN_BYTES + head_start * MOVE_BYTES)
end

function allowance.charge_moves(race, id)
  local run = db.get(races.run_key(race, id), 'network', 'seq')
  if run.network then quotas.charge(buckets(id, run.network), run.seq * MOVE_BYTES) end
end

return allowance
