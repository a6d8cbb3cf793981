"""Groups of simulated players race, and each is judged after every race."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from random import Random

from bench.fair_play import players
from bench.fair_play.players import Deal, Play
from samedeal_protocol.games import LEVELS, Run, commitment
from samedeal_protocol.messages import RECORD_VERSION, Outcome, Player, Record, RunRecord
from samedeal_protocol.standings import places
from samedeal_server.fair_play.judgement import reasons_for
from samedeal_server.fair_play.signals import Attempt, Signals, is_inhuman, signals_of

RACES = 10
CLUB = 6
# The share of races in which an honest player gives up at the start.
_GIVING_UP = 0.1


@dataclass
class Person:
    id: str
    play: Play
    pace_ms: float
    runs: list[Signals] = field(default_factory=list)

    @property
    def is_listed(self) -> bool:
        """After any of their races."""
        return any(is_inhuman(run.score, run.time_ms) for run in self.runs) or any(
            reasons_for(self.runs[: races + 1]) for races in range(len(self.runs))
        )


class Simulation:
    """Each method plays one group's races, and returns the people who are to be judged."""

    def __init__(self, deals: list[Deal], seed: str) -> None:
        self._rng = Random(seed)
        self._deals = deals
        self._ids = count()

    def club(self) -> list[Person]:
        """Two of each level, who race only each other."""
        club = [self._honest(LEVELS[number % len(LEVELS)]) for number in range(CLUB)]
        for deal in self._some_deals():
            order = self._rng.sample(club, CLUB)
            for pair in zip(order[::2], order[1::2], strict=True):
                self._race(deal, *pair)
        return club

    def classroom(self) -> list[Person]:
        """One of each level, who take every daily after a classmate on their network."""
        return [self._after_another(self._honest(level)) for level in LEVELS]

    def solver_user(self) -> list[Person]:
        return self._against_strangers(players.published_line)

    def solver_user_with_own_line(self) -> list[Person]:
        return self._against_strangers(players.own_line(self._rng))

    def scout(self) -> list[Person]:
        return [self._after_another(self._person(players.own_line(self._rng)))]

    def undeclared_bot(self) -> list[Person]:
        return self._against_strangers(players.bot(self._rng.choice(LEVELS)))

    def farmer(self) -> list[Person]:
        """Beats one guest, three in turn or a new one each time, and one stranger for show."""
        farmer = self._person(players.stopping_at(0.2, players.honest("medium", self._rng)))
        number = self._rng.choice((1, 3, RACES))
        guests = [self._person(players.giving_up(self._rng)) for _ in range(number)]
        opponents = [guests[race % number] for race in range(RACES)]
        opponents[self._rng.randrange(RACES)] = self._honest("medium")
        for deal, opponent in zip(self._some_deals(), opponents, strict=True):
            self._race(deal, farmer, opponent)
        return [farmer]

    def occasional_solver_user(self) -> list[Person]:
        cheat, honest = players.own_line(self._rng), players.honest("medium", self._rng)
        return self._against_strangers(players.now_and_then(cheat, honest, every=3))

    def disguised_solver_user(self) -> list[Person]:
        return self._against_strangers(players.disguised(players.published_line))

    def solver_user_who_stops_short(self) -> list[Person]:
        return self._against_strangers(players.stopping_at(0.7, players.own_line(self._rng)))

    def _person(self, play: Play) -> Person:
        return Person(f"p{next(self._ids)}", play, self._rng.uniform(*players.PACES))

    def _honest(self, level: str) -> Person:
        play, give_up = players.honest(level, self._rng), players.giving_up(self._rng)
        return self._person(
            lambda deal: (give_up if self._rng.random() < _GIVING_UP else play)(deal)
        )

    def _some_deals(self) -> list[Deal]:
        return self._rng.sample(self._deals, RACES)

    def _against_strangers(self, play: Play) -> list[Person]:
        person = self._person(play)
        for deal in self._some_deals():
            self._race(deal, person, self._honest(self._rng.choice(LEVELS)), judged=1)
        return [person]

    def _after_another(self, person: Person) -> Person:
        for deal in self._some_deals():
            self._race(deal, person)
            person.runs[-1].earlier = [Attempt(race="earlier", player="another")]
        return person

    def _race(self, deal: Deal, *people: Person, judged: int = 2) -> None:
        """A rated race of two, or a daily. Those after the first `judged` cost no judging."""
        moves = [person.play(deal) for person in people]
        times = [
            players.times_of(line, person.pace_ms, self._rng)
            for person, line in zip(people, moves, strict=True)
        ]
        limit_ms = deal.game.time_limit_s * 1000
        runs = [
            run_of(deal, Player(id=person.id, name=person.id, bot=n >= judged), line, at, limit_ms)
            for n, (person, line, at) in enumerate(zip(people, moves, times, strict=True))
        ]
        signals = signals_of(record_of(deal, f"r{next(self._ids)}", runs))
        for person in people[:judged]:
            person.runs.append(signals[person.id])


Group = Callable[[Simulation], list[Person]]

HONEST: dict[str, Group] = {"clubs": Simulation.club, "classrooms": Simulation.classroom}
CHEATS: dict[str, Group] = {
    "solver users, the server's line": Simulation.solver_user,
    "solver users, a line of their own": Simulation.solver_user_with_own_line,
    "scouts": Simulation.scout,
    "farmers": Simulation.farmer,
    "undeclared bots": Simulation.undeclared_bot,
}
CAREFUL_CHEATS: dict[str, Group] = {
    "solver in every third race": Simulation.occasional_solver_user,
    "solver, with moves reordered": Simulation.disguised_solver_user,
    "solver, stopping at 70% of the cards": Simulation.solver_user_who_stops_short,
}


def people_of(group: Group, simulation: Simulation, at_least: int) -> list[Person]:
    people: list[Person] = []
    while len(people) < at_least:
        people += group(simulation)
    return people


def record_of(deal: Deal, race: str, runs: list[RunRecord]) -> Record:
    """The first clear ends the other run, as on a server."""
    first_clear = min((r.time_ms for r in runs if r.outcome == Outcome.CLEARED), default=None)
    for number, run in enumerate(runs):
        if first_clear and run.times_ms and run.times_ms[-1] > first_clear:
            cut = run_of(deal, run.player, run.moves, run.times_ms, first_clear)
            runs[number] = cut.model_copy(update={"outcome": Outcome.BEATEN})
    earned = places([(run.score, run.time_ms) for run in runs])
    runs = [run.model_copy(update={"place": n}) for run, n in zip(runs, earned, strict=True)]
    return Record(
        version=RECORD_VERSION,
        race=race,
        game=deal.game.id,
        mode="ranked" if len(runs) > 1 else "daily",
        seed=deal.seed,
        commitment=commitment(deal.game.id, deal.seed),
        solution=deal.solution,
        runs=sorted(runs, key=lambda run: run.place),
        rated=len(runs) > 1,
    )


def run_of(
    deal: Deal, player: Player, moves: list[str], times: list[int], end_ms: int
) -> RunRecord:
    run, time_ms = Run(deal.game, deal.seed), 0
    for move, at_ms in zip(moves, times, strict=True):
        if at_ms > end_ms:
            break
        before = run.score
        run.play(move)
        time_ms = at_ms if run.score > before else time_ms
    return RunRecord(
        player=player,
        place=1,
        score=run.score,
        time_ms=time_ms,
        outcome=run.outcome or Outcome.STOPPED,
        moves=run.moves,
        times_ms=times[: run.seq],
    )
