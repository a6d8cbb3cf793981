"""How long until everyone is playing again, when all reconnect at once."""

import asyncio
import time
from functools import partial

from bench.load import Crowd, crowd_on, until
from bench.options import Options
from bench.report import Figure, Sample, interleaved
from bench.servers import samedeal

WITHIN_S = 10.0
MOVES_BEFORE = 20


async def measure(options: Options) -> list[Figure]:
    name = f"{options.reconnecting:,} players"
    result = (await interleaved(options.runs, {name: partial(_trial, options)}))[name]
    return [
        Figure(f"{name}, to the same node", "s", result["same"], WITHIN_S),
        Figure(f"{name}, to a new node after kill -9", "s", result["new"], WITHIN_S),
    ]


async def _trial(options: Options) -> Sample:
    async with samedeal() as node, crowd_on(node, options) as crowd:
        # The first game alone: a run of Klondike can be stuck before it has made these moves.
        await crowd.seat(options.reconnecting, options.games[:1])
        await _all_move(crowd, MOVES_BEFORE)
        for player in crowd.players:
            player.hang_up()
        same = await _come_back(crowd, "reconnect same")
        node.kill()
        for player in crowd.players:
            player.hang_up()
        await node.start()
        return {"same": same, "new": await _come_back(crowd, "reconnect new")}


async def _come_back(crowd: Crowd, name: str) -> float:
    """Seconds until every player has a board again, and then one more move acknowledged."""
    async with crowd.measured(name) as sample:
        await asyncio.gather(*(player.join(crowd.server.port) for player in crowd.players))
        await until(crowd.tally, "the boards", lambda: all(p.playing for p in crowd.players))
        await _all_move(crowd, 1)
    return sample["seconds"]


async def _all_move(crowd: Crowd, moves: int) -> None:
    for player in crowd.players:
        for _ in range(moves):
            player.move(time.perf_counter())
    await until(crowd.tally, "the moves", lambda: not any(p.dues for p in crowd.players))
