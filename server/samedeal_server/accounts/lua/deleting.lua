-- Deleting a player. At once they lose their name, their ways in and their places on the boards, and
-- their hash gets `deleted`. The rest goes when their last race is settled, since that needs their
-- rating and would store their results again.

local accounts = require('accounts.accounts')
local daily = require('daily.daily')
local db = require('storage.db')
local deadlines = require('storage.deadlines')
local devices = require('accounts.devices')
local entries = require('leaderboards.entries')
local handles = require('accounts.handles')
local hooks = require('storage.hooks')
local players = require('players.players')
local races = require('races.races')
local recovery = require('accounts.recovery')

local LOOK_AGAIN_MS = 500

local deleting = {}

function deleting.erase_when_settled(id)
  if db.call('HEXISTS', players.key(id), 'deleted') == 0 then return end
  for _, race in ipairs(db.words(db.call('HGET', players.key(id), 'unsettled'))) do
    local found = db.get(races.key(race), 'game', 'result')
    if found.game and not found.result then return deadlines.set('erase', id, LOOK_AGAIN_MS) end
  end
  hooks.run('player_deleted', id)
  players.forget(id)
end

-- `dates` are the consecutive days whose boards may still be kept.
function deleting.delete(id, dates)
  devices.remove_all(id)
  handles.release(id)
  recovery.set_code(id, nil)
  recovery.set_link(id, nil)
  db.call('HDEL', players.key(id), 'password', 'trusted')
  -- The entries of a banned player are kept aside, all in one key, with any that are still to come.
  db.put(players.key(id), {deleted = true, banned = true})
  entries.hide(id, dates)
  daily.forget_attempts(id, dates)
  players.rename(id, players.ANONYMOUS)
  races.rename_in_unsettled(id)
  hooks.run('release_player', id)
  deadlines.clear('gone', id)
  hooks.run('player_gone', id)
  deleting.erase_when_settled(id)
end

deleting.delete_own = accounts.as_owner(function(me, args)
  return accounts.why_unverified(me, args) or deleting.delete(me, args.dates) or {}
end)

return deleting
