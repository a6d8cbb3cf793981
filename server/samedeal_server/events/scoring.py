"""From an event's runs to its points and its standings. No I/O."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from samedeal_protocol.messages import Outcome, Standing
from samedeal_server.races.shapes import RaceState, Result
from samedeal_server.storage.shapes import Shape

WIN, DRAW = 2, 1
WINS_TO_DOUBLE = 2
#: In an arena, a run that is given up with fewer moves earns nothing.
FEWEST_MOVES = 10


class CountedRun(Shape):
    """A settled run, as its event keeps it."""

    round: int
    race: str
    game: str
    player: str
    score: int
    time_ms: int
    outcome: str
    moves: int
    #: In its own race: its place, whether all shared that, and the best of the others.
    place: int
    drawn: bool
    opponent: str | None

    @property
    def missed(self) -> bool:
        return self.moves == 0 and self.outcome == Outcome.ABSENT

    @property
    def given_up_at_once(self) -> bool:
        return self.moves < FEWEST_MOVES and self.outcome in (Outcome.STOPPED, Outcome.ABSENT)


def counted_run(state: RaceState, result: Result, own: Standing) -> dict[str, Any]:
    """The events' `Contribution` to a settlement."""
    if state.round is None:
        return {}
    others = [standing for standing in result.standings if standing != own]
    run = CountedRun(
        **own.model_dump(include={"score", "time_ms", "outcome", "place"}),
        round=state.round,
        race=state.race,
        game=state.game,
        player=own.player.id,
        moves=result.seqs[own.player.id],
        drawn=all(other.place == own.place for other in others),
        opponent=others[0].player.id if others else None,
    )
    return {"event_result": run.model_dump_json()}


class Earned(NamedTuple):
    run: CountedRun
    place: int
    points: int


class Total(NamedTuple):
    points: int = 0
    score: int = 0
    time_ms: int = 0
    played: int = 0

    def plus(self, other: "Total") -> "Total":
        return Total(*(a + b for a, b in zip(self, other, strict=True)))


def ranked(totals: Mapping[str, Total]) -> list[tuple[int, str]]:
    """Each player with their rank, best first: by points, then score, then time.

    Equals stay in the order given.
    """

    def order(player: str) -> tuple[int, int, int]:
        return -totals[player].points, -totals[player].score, totals[player].time_ms

    rank_of: dict[tuple[int, int, int], int] = {}
    players = sorted(totals, key=order)
    return [(rank_of.setdefault(order(p), rank), p) for rank, p in enumerate(players, 1)]


def score_round(runs: Sequence[CountedRun]) -> list[Earned]:
    """A win for each player beaten and a draw for each tie, across the whole field."""

    def strength(run: CountedRun) -> tuple[int, int]:
        return (-1, 0) if run.missed else (run.score, -run.time_ms)

    field, earned = sorted(map(strength, runs)), []
    for run in runs:
        beaten, up_to = bisect_left(field, strength(run)), bisect_right(field, strength(run))
        points = 0 if run.missed else WIN * beaten + DRAW * (up_to - beaten - 1)
        earned.append(Earned(run, len(field) - up_to + 1, points))
    return earned


@dataclass(slots=True)
class Form:
    """One player's event so far."""

    total: Total = field(default_factory=Total)
    earned: list[Earned] = field(default_factory=list)
    wins_in_a_row: int = 0

    @property
    def doubled(self) -> bool:
        return self.wins_in_a_row >= WINS_TO_DOUBLE

    def add(self, earned: Earned) -> None:
        self.earned.append(earned)
        if not earned.run.missed:
            run = earned.run
            self.total = self.total.plus(Total(earned.points, run.score, run.time_ms, 1))

    def add_arena_run(self, run: CountedRun) -> None:
        if self.earned and run.round < self.earned[-1].run.round:
            # It settled after a later race of this player's, and streaks go by the order of play.
            runs = sorted([run, *(earned.run for earned in self.earned)], key=lambda run: run.round)
            self.total, self.earned, self.wins_in_a_row = Total(), [], 0
            for each in runs:
                self.add_arena_run(each)
            return
        placed_first = run.place == 1 and not run.given_up_at_once
        points = (DRAW if run.drawn else WIN) if placed_first else 0
        self.add(Earned(run, run.place, 2 * points if self.doubled else points))
        self.wins_in_a_row = self.wins_in_a_row + 1 if points == WIN else 0


class Scoreboard:
    """An event's forms, kept up to date from its runs in the order in which they settled."""

    def __init__(self) -> None:
        self.forms: defaultdict[str, Form] = defaultdict(Form)
        self.runs_seen = 0
        #: The settled runs of a round that hasn't ended.
        self.waiting: list[CountedRun] = []

    def add_arena_runs(self, runs: Sequence[CountedRun]) -> None:
        self.runs_seen += len(runs)
        for run in runs:
            self.forms[run.player].add_arena_run(run)

    def add_round_runs(self, runs: Sequence[CountedRun], rounds_ended: int) -> None:
        self.runs_seen += len(runs)
        by_round = _by_round([*self.waiting, *runs])
        self.waiting = []
        for round, field_runs in by_round.items():
            if round > rounds_ended:
                self.waiting += field_runs
            else:
                for earned in score_round(field_runs):
                    self.forms[earned.run.player].add(earned)


def _by_round(runs: Iterable[CountedRun]) -> dict[int, list[CountedRun]]:
    by_round: dict[int, list[CountedRun]] = {}
    for run in runs:
        by_round.setdefault(run.round, []).append(run)
    return by_round
