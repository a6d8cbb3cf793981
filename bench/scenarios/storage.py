"""Redis memory per player, per live race and per finished race."""

import time

from bench.load import crowd_on, until
from bench.options import Options
from bench.report import Figure
from bench.scenarios.races import DEAL_SUPPLY, enter
from bench.servers import Node, samedeal

MOVES_INTO_A_RACE = 60


async def measure(options: Options) -> list[Figure]:
    return [figure for game in options.games for figure in await _sizes(game, options)]


async def _sizes(game: str, options: Options) -> list[Figure]:
    races = options.races
    async with samedeal(DEAL_SUPPLY) as node, crowd_on(node, options) as crowd:
        tally, empty = crowd.tally, stored(node)
        players = await crowd.contenders(2 * races, game)
        greeted = stored(node)

        # A first race also makes each player's rating and history, so the second is measured.
        enter(players, races)
        await until(tally, "the first races", lambda: tally.runs >= 2 * races)
        rated = stored(node)

        first = {player: player.race for player in players}
        for player in players:
            player.hold_at = MOVES_INTO_A_RACE
        enter(players, races)
        await until(
            tally, "mid-race", lambda: all(p.race != first[p] and not p.dues for p in first)
        )
        live = stored(node)

        for player in players:
            player.hold_at = None
            if player.playing and player.seq == MOVES_INTO_A_RACE:
                player.move(time.perf_counter())
        await until(tally, "the second races", lambda: tally.runs >= 4 * races)
        race = (stored(node) - rated) / races
    sizes = {
        "a new player": (greeted - empty) / len(players),
        "a rated player": ((rated - empty) / races - race) / 2,
        f"a live race, {MOVES_INTO_A_RACE} moves into each run": (live - rated) / races,
        "a finished race": race,
    }
    return [Figure(f"{game}: {name}", "bytes", [size]) for name, size in sizes.items()]


def stored(node: Node, *, lasting: bool = False) -> int:
    """With `lasting`, less the runs, which expire a minute after their race."""
    # By key, because `used_memory` also moves with buffers and statistics.
    with node.redis.pipeline(transaction=False) as pipeline:
        for key in set(node.redis.scan_iter(count=1000)):
            if not (lasting and key.startswith("sd:run:")):
                pipeline.memory_usage(key, samples=0)
        return sum(size or 0 for size in pipeline.execute())
