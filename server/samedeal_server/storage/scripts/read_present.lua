-- The connections that the store believes a node to hold.

return {conns = redis.call('HKEYS', 'sd:present:' .. args.node)}
