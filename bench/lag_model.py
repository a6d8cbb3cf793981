"""Simulated races between equal hard players, one of them far away, on the server's own clock."""

import json
from collections import deque
from importlib.resources import files
from random import Random
from typing import NamedTuple

from redis import Redis

from bench.relay import one_way_ms
from samedeal_protocol.games import Game, Run
from samedeal_protocol.standings import places
from samedeal_server.races.lag import owed_ms

_DRAW_MS, _PLAY_MS, _SPREAD = 750, 1300, 0.35
_PINGS_KEPT, _PING_EVERY_MS = 8, 1000

_RUN_CLOCK = (files("samedeal_server.races") / "lua" / "run_clock.lua").read_text("utf-8")
_READ_EACH = f"""
local run_clock = (function() {_RUN_CLOCK} end)()
local at, lag, readings = 0, 0, {{}}
for i, move in ipairs(cjson.decode(ARGV[1])) do
  at, lag = run_clock.read(move[1], at, lag, move[2])
  readings[i] = {{at, lag}}
end
return readings
"""


def run_clock(redis: Redis, moves: list[tuple[int, int]]) -> list[list[int]]:
    """The run's time and credit at each move, given its arrival and what was owed before it."""
    readings: list[list[int]] = redis.eval(_READ_EACH, 0, json.dumps(moves))
    return readings


class Play(NamedTuple):
    score: int
    #: Up to the move that reached the score: the thought before each, and if it follows a wait.
    moves: list[tuple[float, bool]]


def hard_play(game: Game, seed: str, rng: Random) -> Play:
    run, strategy = Run(game, seed), game.player("hard", rng.getrandbits(32))
    moves, scored, waits = [], 0, True
    while run.outcome is None and (move := strategy(run.view())):
        typical = _DRAW_MS if move == "draw" else _PLAY_MS
        moves.append((typical * rng.lognormvariate(0, _SPREAD), waits))
        score, unseen = run.score, run.unseen
        run.play(move)
        waits = run.unseen < unseen
        scored = len(moves) if run.score > score else scored
    return Play(run.score, moves[:scored])


def arrivals(play: Play, round_trip_ms: float, rng: Random) -> list[tuple[int, int]]:
    """When each move reaches the server, and what the server then holds the run to be owed."""

    def way() -> float:
        return one_way_ms(round_trip_ms, rng)

    pings = deque([way() + way() for _ in range(2)], _PINGS_KEPT)
    sent = arrived = 0.0
    pinged, moves = -float(_PING_EVERY_MS), []
    for think_ms, waits in play.moves:
        owed = owed_ms(pings) if waits else 0
        if waits:
            down = way()
            sent = arrived + down
            if arrived - pinged >= _PING_EVERY_MS:
                pinged = arrived
                pings.append(down + way())
        sent += think_ms
        arrived = max(arrived, sent + way())
        moves.append((round(arrived), owed))
    return moves


def results_changed(
    redis: Redis, game: Game, races: int, round_trip_ms: float, seed: str
) -> tuple[float, float]:
    """The share of results that one player's round trip changes: without credit, and with it."""
    rng, uncredited, credited = Random(seed), 0, 0
    for number in range(races):
        near, far = (hard_play(game, f"{seed}-{number}", rng) for _ in range(2))
        near_ms, fair_ms = (round(sum(ms for ms, _ in play.moves)) for play in (near, far))
        moves = arrivals(far, round_trip_ms, rng)
        wall_ms, own_ms = (moves[-1][0], run_clock(redis, moves)[-1][0]) if moves else (0, 0)
        fair, by_wall, by_own = (
            places([(near.score, near_ms), (far.score, ms)]) for ms in (fair_ms, wall_ms, own_ms)
        )
        uncredited += by_wall != fair
        credited += by_own != fair
    return uncredited / races, credited / races
