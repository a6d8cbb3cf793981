-- A node that shuts down ends its lease, and the next sweep sees to its players.

redis.call('ZADD', 'sd:nodes', 'XX', 0, args.node)
return {}
