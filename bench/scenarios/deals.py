"""What proving a deal winnable costs, and whether acknowledgements stall meanwhile."""

import itertools
import time
from functools import partial

from bench.load import crowd_on
from bench.options import Options
from bench.report import Figure, Sample, interleaved
from bench.scenarios.crowd import P99_MS
from bench.servers import samedeal
from samedeal_protocol.games import Run, get_game

MS_A_DEAL = {"bobby": 50.0, "blondes_and_brunettes": 50.0, "spider_2": 1500.0}
MS_A_DEAL_OTHERWISE = 100.0
NEVER_ENOUGH_DEALS = 100_000


async def measure(options: Options) -> list[Figure]:
    figures = []
    trials = {game: partial(_prove, game, options.deals) for game in options.games}
    for game, result in (await interleaved(options.runs, trials)).items():
        target = MS_A_DEAL.get(game, MS_A_DEAL_OTHERWISE)
        figures.append(Figure(f"{game}: CPU per proved deal", "ms", result["ms"], target))
        figures.append(Figure(f"{game}: seeds tried for each", "seeds", result["seeds"]))
    trials = {
        "solver at rest": partial(_acknowledge, False, options),
        "solver at work": partial(_acknowledge, True, options),
    }
    for name, result in (await interleaved(options.runs, trials)).items():
        figures.append(Figure(f"{name}: its CPU", "% of a core", result["busy"]))
        figures.append(Figure(f"{name}: acknowledgement, p99", "ms", result["p99"], P99_MS))
        figures.append(Figure(f"{name}: acknowledgement, max", "ms", result["max"]))
    return figures


async def _prove(game_id: str, deals: int) -> Sample:
    """Seeds that the solver gives up on count too, and so does replaying each line."""
    game, proved, began = get_game(game_id), 0, time.process_time()
    for tried in itertools.count(1):
        line = game.solve(seed := f"bench-deal-{tried}")
        proved += line is not None and Run(game, seed, line).outcome == "cleared"
        if proved == deals:
            break
    return {"ms": 1000 * (time.process_time() - began) / deals, "seeds": tried / deals}


async def _acknowledge(solving: bool, options: Options) -> Sample:
    start = samedeal(NEVER_ENOUGH_DEALS, wait=False) if solving else samedeal()
    async with start as node, crowd_on(node, options) as crowd:
        await crowd.seat(options.players // 10, options.games, staggered=True)
        async with crowd.paced():
            sample = await crowd.measure("deals solving" if solving else "deals resting")
    return sample | {"busy": 100 * sample["solver"] / sample["seconds"]}
