-- What an operator can look up that players can't.

local actions = require('moderation.actions')
local db = require('storage.db')
local names = require('players.names')
local players = require('players.players')
local results = require('leaderboards.results')

local review = {}

-- Those of `args.ids` who exist, and then up to `args.most` who are called `args.name`.
function review.read_players(args)
  local found = {}
  for _, ids in ipairs({args.ids, args.name and names.holders(args.name, args.most)}) do
    for _, id in ipairs(ids) do
      local stored = db.get(players.key(id), 'created_at', 'banned', 'name_locked')
      stored.player, stored.struck = players.public(id), db.call('HKEYS', results.struck_key(id))
      if stored.created_at then found[#found + 1] = stored end
    end
  end
  return {players = found}
end

-- A sealed record gives away a deal that others are still to play, so a look at one is logged.
function review.log_sealed_replay(args)
  actions.add('replay', args, 'while it was sealed')
  return {}
end

return review
