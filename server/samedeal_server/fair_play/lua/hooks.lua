local db = require('storage.db')
local networks = require('fair_play.networks')
local signals = require('fair_play.signals')

local on = {}

function on.daily_started(id, args)
  networks.add_attempt({race = args.race, player = id}, args.plan.game, args.day, args.network)
end

function on.forget_player(id) db.call('DEL', signals.key(id)) end

return on
