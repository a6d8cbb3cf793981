-- What an operator does to an account. See moderation/lua/moderation.lua.

local actions = require('moderation.actions')
local db = require('storage.db')
local deleting = require('accounts.deleting')
local players = require('players.players')
local recovery = require('accounts.recovery')
local refusals = require('storage.refusals')

local operating = {}

local function exists(id) return db.call('HEXISTS', players.key(id), 'created_at') == 1 end

function operating.issue_link(args)
  if not exists(args.player) then return players.unknown() end
  if players.is_banned(args.player) then return refusals.new('banned', 'That player is banned: `unban` them first.') end
  recovery.set_link(args.player, args.code, args.lasts_ms)
  actions.add('recovery-link', args)
  return {}
end

function operating.delete(args)
  if not exists(args.player) then return players.unknown() end
  actions.add('delete', args)
  deleting.delete(args.player, args.dates)
  return {}
end

return operating
