"""CPU per acknowledged move, in a closed loop of whole races."""

import asyncio
from functools import partial

from bench.load import WARM_UP_S, playing, yardsticks
from bench.options import Options
from bench.report import Figure, Sample, interleaved, ratios
from samedeal_protocol.games import GAMES

TIMES_THE_YARDSTICK = {
    "echo": dict.fromkeys(GAMES, 4.0) | {"bobby": 3.0},
    "Colyseus": {"bobby": 2.4, "blondes_and_brunettes": 2.9},
}


async def measure(options: Options) -> list[Figure]:
    others = yardsticks(options)
    trials = {name: partial(_trial, name, options) for name in [*others, *options.games]}
    results = await interleaved(options.runs, trials)
    figures = []
    for name, result in results.items():
        figures.append(Figure(f"{name}: moves", "a second", result["rate"]))
        figures.append(Figure(f"{name}: CPU per move", "µs", result["cpu_us"]))
        if name in options.games:
            figures.append(Figure(f"{name}: of that, the node", "µs", result["server_us"]))
            figures.append(Figure(f"{name}: of that, Redis", "µs", result["redis_us"]))
            for other in others:
                against = ratios(result["cpu_us"], results[other]["cpu_us"])
                target = TIMES_THE_YARDSTICK[other].get(name)
                figures.append(Figure(f"{name}: against {other}", "×", against, target))
        figures.append(Figure(f"{name}: load generator", "% of a core", result["generator"]))
    return figures


async def _trial(name: str, options: Options) -> Sample:
    # Opening rooms and settling races fall inside the measurement, and count towards the moves.
    async with playing(name, options.connections, options) as (crowd, _):
        crowd.race_flat_out()
        await asyncio.sleep(WARM_UP_S)
        return await crowd.measure(f"moves {name}")
