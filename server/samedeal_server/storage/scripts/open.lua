-- The first thing on every connection. It is refused by a replica and by a Redis that is full.

redis.call('SET', 'sd:format', args.format, 'NX')
return {format = redis.call('GET', 'sd:format')}
