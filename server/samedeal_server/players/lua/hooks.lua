local deadlines = require('storage.deadlines')
local hooks = require('storage.hooks')
local names = require('players.names')
local players = require('players.players')
local presence = require('players.presence')

local on = {}

function on.sweep(most)
  local more = presence.disconnect_lapsed(most)
  return players.forget_idle(most) or more
end

function on.due_gone(id)
  if hooks.ask('needs_newer_node', id) then return deadlines.LEAVE end
  hooks.run('player_gone', id)
end

function on.upgrade_player(id) names.add(id, players.public(id).name) end

return on
