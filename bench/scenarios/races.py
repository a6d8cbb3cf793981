"""CPU per whole rated race: proving the deal, pairing, every move, and settling."""

from collections.abc import Sequence
from functools import partial

from bench.load import crowd_on, until
from bench.options import Options
from bench.racers import Contender
from bench.report import Figure, Sample, interleaved
from bench.servers import samedeal

DEAL_SUPPLY = 20


async def measure(options: Options) -> list[Figure]:
    trials = {game: partial(_trial, game, options) for game in options.games}
    return [
        Figure(f"{game}: {label}", unit, result[key])
        for game, result in (await interleaved(options.runs, trials)).items()
        for key, label, unit in (
            ("moves", "moves per race", "moves"),
            ("all", "CPU per race", "ms"),
            ("server", "of that, the node", "ms"),
            ("redis", "of that, Redis", "ms"),
            ("solver", "of that, the solver", "ms"),
        )
    ]


def enter(contenders: Sequence[Contender], races: int) -> None:
    """Have the players queue until that many races have started."""
    tickets = iter(range(2 * races))
    for contender in contenders:
        contender.tickets = tickets
        contender.queue()


async def _trial(game: str, options: Options) -> Sample:
    async with samedeal(DEAL_SUPPLY) as node, crowd_on(node, options) as crowd:
        contenders = await crowd.contenders(options.connections, game)
        # From a full supply to a full supply, so that each race pays for exactly one deal.
        async with crowd.measured(f"races {game}") as sample:
            enter(contenders, options.races)
            await until(crowd.tally, "the races", lambda: crowd.tally.runs >= 2 * options.races)
            await node.supplied()
    cpu = {part: 1000 * sample[part] / options.races for part in ("server", "redis", "solver")}
    return cpu | {"all": sum(cpu.values()), "moves": sample["moves"] / options.races}
