"""Whom `samedeal-admin suspects` lists within ten races, among simulated players."""

from bench.fair_play.simulation import CAREFUL_CHEATS, CHEATS, HONEST, Simulation, people_of
from bench.options import Options
from bench.report import Figure, note
from samedeal_protocol.games import get_game

HONEST_LISTED, CHEATS_MISSED = 1.0, 10.0
# The thresholds were fixed on the seeds "tuning" and "tuning-2", so these are new to them.
SEEDS = "measuring"
HONEST_FOR_EACH_CHEAT = 5


async def measure(options: Options) -> list[Figure]:
    figures = []
    for game in options.games:
        simulation = Simulation(get_game(game), SEEDS, options.deals)
        for name, group in (HONEST | CHEATS | CAREFUL_CHEATS).items():
            note(f"  {game}: {name}")
            wanted = options.cheats * (HONEST_FOR_EACH_CHEAT if name in HONEST else 1)
            people = people_of(group, simulation, wanted)
            listed = 100 * sum(person.is_listed for person in people) / len(people)
            title = f"{game}: {name} ({len(people)})"
            if name in HONEST:
                figures.append(Figure(title, "% listed", [listed], HONEST_LISTED))
            else:
                target = CHEATS_MISSED if name in CHEATS else None
                figures.append(Figure(title, "% missed", [100 - listed], target))
    return figures
