-- A run's own clock: the race's, less the time credited for waiting on the network. No I/O.
--
-- After a move that showed a new card, and before the first move, the run is `owed` one round trip
-- (see lag.py). Its clock stands still for that long, or until the next move if that comes sooner.

local run_clock = {}

-- The run's time when the race's is `elapsed`. `at` is its time at its last move, and `lag` what had
-- been credited by then. Also returns what has been credited by now.
function run_clock.read(elapsed, at, lag, owed)
  local time = math.max(elapsed - lag - owed, at)
  return time, math.max(elapsed - time, lag)
end

-- How long until the run's time is `cutoff`, if it makes no move.
function run_clock.wait_until(cutoff, elapsed, lag, owed) return cutoff + lag + owed - elapsed end

return run_clock
