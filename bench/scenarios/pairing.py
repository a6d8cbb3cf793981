"""CPU per pairing as the number of players, waiting or racing, grows tenfold."""

import asyncio
import itertools
from functools import partial

from bench.load import WARM_UP_S, crowd_on, until
from bench.options import Options
from bench.report import BenchError, Figure, Sample, interleaved, ratios
from bench.servers import samedeal

GROWTH = 1.5
QUEUEING_BESIDE_RACERS = 40


async def measure(options: Options) -> list[Figure]:
    many, few = options.players, options.players // 10
    trials = {
        f"{count:,} {doing}": partial(_trial, count, doing, options)
        for doing in ("waiting", "racing")
        for count in (few, many)
    }
    results = await interleaved(options.runs, trials)
    figures = []
    for name, result in results.items():
        figures.append(Figure(f"{name}: in the queue", "players", result["waiting"]))
        figures.append(Figure(f"{name}: pairings", "a second", result["pairings"]))
        figures.append(Figure(f"{name}: CPU per pairing, with settling", "ms", result["ms"]))
    for doing in ("waiting", "racing"):
        growth = ratios(results[f"{many:,} {doing}"]["ms"], results[f"{few:,} {doing}"]["ms"])
        figures.append(Figure(f"{many:,} {doing} against {few:,}", "×", growth, GROWTH))
    return figures


async def _trial(count: int, doing: str, options: Options) -> Sample:
    """Paired players make one move, stop and queue again.

    The node keeps one deal ready, so the solver sets the pace and the queue stays long. The
    solver's own CPU isn't counted.
    """
    async with samedeal() as node, crowd_on(node, options) as crowd:
        if doing == "racing":
            await crowd.seat(count, options.games)
        queueing = QUEUEING_BESIDE_RACERS if doing == "racing" else count
        contenders = await crowd.contenders(queueing, options.games[-1])
        for contender in contenders:
            contender.tickets, contender.stop_at = itertools.count(), 1
            contender.queue()
        await until(
            crowd.tally, "the queue to fill", lambda: all(c.waiting or c.race for c in contenders)
        )
        await asyncio.sleep(WARM_UP_S)
        sample = await crowd.measure(f"pairing {count} {doing}")
        if not sample["races"]:
            raise BenchError("Nobody was paired. Raise --seconds.")
        return {
            "waiting": sum(contender.waiting for contender in contenders),
            "pairings": sample["races"] / sample["seconds"],
            "ms": 1000 * sample["cpu"] / sample["races"],
        }
