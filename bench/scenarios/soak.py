"""Whether a node's memory stays flat while races start and end, and players come and go."""

import asyncio
from statistics import mean

from bench.load import playing
from bench.options import Options
from bench.racers import Table
from bench.report import Figure, note
from bench.scenarios.crowd import KIB_A_PLAYER

READINGS = 20
FLAT_PERCENT = 5.0


async def measure(options: Options) -> list[Figure]:
    async with (
        playing("Samedeal", options.players, options) as (crowd, empty),
        asyncio.TaskGroup() as joining,
    ):

        def replace_players(table: Table) -> None:
            for racer in (table.host, table.guest):
                racer.hang_up()
                racer.token, racer.race = None, b""
                joining.create_task(racer.join(crowd.server.port))

        for table in crowd.tables[::2]:
            table.instead = replace_players
        kib = []
        async with crowd.paced(), crowd.measured("soak") as sample:
            for _ in range(READINGS):
                await asyncio.sleep(options.soak_seconds / READINGS)
                kib.append((crowd.server.memory() - empty) / options.players / 1024)
                note(f"  {crowd.tally.runs // 2:,} races ended, {kib[-1]:.1f} KiB a player")
            for table in crowd.tables:
                table.instead = None
    # Until a whole race's time has passed, the logs of moves are still growing to their mean.
    quarter = READINGS // 4
    growth = 100 * (mean(kib[-quarter:]) / mean(kib[-2 * quarter : -quarter]) - 1)
    return [
        Figure("races ended", "races", [sample["races"]]),
        Figure("dropped", "players", [sample["dropped"]], 0),
        Figure("acknowledgement, p99", "ms", [sample["p99"]]),
        Figure("acknowledgement, max", "ms", [sample["max"]]),
        Figure("memory per player, at its highest", "KiB", [max(kib)], KIB_A_PLAYER),
        Figure("its growth from the third quarter to the last", "%", [growth], FLAT_PERCENT),
    ]
