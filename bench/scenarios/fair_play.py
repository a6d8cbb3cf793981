"""Whom `samedeal-admin suspects` lists within ten races, among simulated players."""

from bench.fair_play.players import Deal, winnable_deals
from bench.fair_play.simulation import CAREFUL_CHEATS, CHEATS, HONEST, RACES, Simulation, people_of
from bench.options import Options
from bench.report import Figure, note
from samedeal_protocol.games import get_game

HONEST_LISTED, CHEATS_MISSED = 1.0, 10.0
# The thresholds were fixed on the seeds "tuning" and "tuning-2", so these are new to them.
SEEDS = "measuring"
HONEST_FOR_EACH_CHEAT = 5
GROUPS = HONEST | CHEATS | CAREFUL_CHEATS


async def measure(options: Options) -> list[Figure]:
    figures = []
    for game in options.games:
        deals = winnable_deals(get_game(game), SEEDS, max(options.deals, RACES))
        figures += [_figure(group, deals, options.cheats) for group in GROUPS]
    return figures


def _figure(group: str, deals: list[Deal], cheats: int) -> Figure:
    name = f"{deals[0].game.id}: {group}"
    note(f"  {name}")
    wanted = cheats * (HONEST_FOR_EACH_CHEAT if group in HONEST else 1)
    people = people_of(GROUPS[group], Simulation(deals, f"{SEEDS}:{name}"), wanted)
    listed = 100 * sum(person.is_listed for person in people) / len(people)
    name += f" ({len(people)})"
    if group in HONEST:
        return Figure(name, "% listed", [listed], HONEST_LISTED)
    return Figure(name, "% missed", [100 - listed], CHEATS_MISSED if group in CHEATS else None)
