"""From a race whose runs have all ended to its result, its record and its ratings. No I/O."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pydantic import ConfigDict

from samedeal_protocol.games import commitment, get_game
from samedeal_protocol.messages import RECORD_VERSION, Outcome, Record, RunRecord, Standing
from samedeal_protocol.modes import Flag
from samedeal_protocol.standings import places
from samedeal_server.ratings import house, stakes
from samedeal_server.ratings.strength import Strength
from samedeal_server.storage.shapes import Shape

from . import ghosts
from .shapes import RaceState, Result

#: What another feature works out for one player's standing, as fields for its `run_settled` hook.
Contribution = Callable[[RaceState, Result, Standing], dict[str, Any]]


class RatingChange(Shape):
    #: As stored. The race is settled only if the rating is still what it `was`.
    was: str | None
    now: str
    shown: int
    #: Whether both players really played.
    contested: bool


class SettledRun(Shape):
    """What is stored for one player, with the fields of each `Contribution`."""

    model_config = ConfigDict(extra="allow")

    player: str
    rating: RatingChange | None


class Settlement(NamedTuple):
    record: Record
    result: Result
    runs: list[SettledRun]


def work_out(state: RaceState, contributions: Sequence[Contribution]) -> Settlement:
    unrated_because = _why_unrated(state) if Flag.RATED in state.flags else None
    rated = Flag.RATED in state.flags and not unrated_because
    runs = _placed(_runs(state))
    changes: dict[str, RatingChange] = {}
    if rated:
        runs, changes = _rated(state, runs)
    standings = [
        Standing(**{name: getattr(run, name) for name in Standing.model_fields}) for run in runs
    ]
    record = Record(
        version=RECORD_VERSION,
        race=state.race,
        game=state.game,
        mode=state.mode,
        seed=state.seed,
        commitment=commitment(state.game, state.seed),
        solution=None if state.solution is None else state.solution.split(),
        runs=runs,
        chosen_seed=state.chosen_seed,
        rated=rated,
        starts_at=state.starts_at,
        time_limit_ms=state.limit_ms,
        date=state.date,
        head_start=state.head_start,
    )
    seqs = {player: run.seq for player, run in state.runs.items()}
    result = Result(rated=rated, standings=standings, seqs=seqs, unrated_because=unrated_because)
    settled = []
    for own in (standing for standing in standings if not standing.player.ghost):
        fields: dict[str, Any] = {"player": own.player.id, "rating": changes.get(own.player.id)}
        for contribute in contributions:
            fields |= contribute(state, result, own)
        settled.append(SettledRun(**fields))
    return Settlement(record, result, settled)


def _why_unrated(state: RaceState) -> str | None:
    if state.spoiled:
        return "outage"
    return None if all(run.dealt for run in state.runs.values()) else "not_dealt"


def _runs(state: RaceState) -> list[RunRecord]:
    runs = []
    for seat in state.seats:
        run = state.runs[seat.player.id]
        assert run.outcome is not None
        runs.append(
            RunRecord(
                player=seat.player,
                place=1,
                score=run.score,
                time_ms=run.time_ms,
                outcome=run.outcome,
                moves=run.moves(),
                times_ms=run.times_ms(),
                lag_ms=run.lag or None,
            )
        )
    if state.ghost and state.ghost_run and runs[0].outcome == Outcome.CLEARED:
        runs.append(ghosts.beaten_at(state.ghost_run, state.ghost, runs[0].time_ms))
    elif state.ghost_run:
        runs.append(state.ghost_run)
    return runs


def _placed(runs: list[RunRecord]) -> list[RunRecord]:
    earned = places([(run.score, run.time_ms) for run in runs])
    placed = [run.model_copy(update={"place": n}) for run, n in zip(runs, earned, strict=True)]
    return sorted(placed, key=lambda run: run.place)


def _rated(
    state: RaceState, runs: list[RunRecord]
) -> tuple[list[RunRecord], dict[str, RatingChange]]:
    game = get_game(state.game)
    # A race against the house is no contest: it does nothing to establish a bot.
    contested = not state.ghost_run and all(stakes.was_played(game, run) for run in runs)
    after = _against_house(state, runs) if state.ghost_run else _against_each_other(state, runs)
    rated, changes = [], {}
    for run, (new, reduced) in zip(runs, after, strict=True):
        own = state.runs.get(run.player.id)
        shown = {
            "rating": new.rating,
            "rating_change": new.rating - Strength.load(own.rating).rating if own else 0,
            "provisional": new.provisional,
            "rating_reduced": reduced,
        }
        rated.append(run.model_copy(update=shown))
        if own:
            changes[run.player.id] = RatingChange(
                was=own.rating, now=new.stored(), shown=new.rating, contested=contested
            )
    return rated, changes


def _against_each_other(state: RaceState, runs: list[RunRecord]) -> Sequence[stakes.Rated]:
    assert state.ended_at is not None
    stored = [state.runs[run.player.id] for run in runs]
    game = get_game(state.game)
    first, second = (
        stakes.Entrant(
            Strength.load(own.rating), own.contested, run.place, stakes.was_played(game, run)
        )
        for run, own in zip(runs, stored, strict=True)
    )
    return stakes.rate(first, second, stakes.meetings_in_a_day(state.met_at, state.ended_at))


def _against_house(state: RaceState, runs: list[RunRecord]) -> Sequence[stakes.Rated]:
    bot, ghost = sorted(runs, key=lambda run: run.player.ghost is not None)
    level, before = ghosts.level_of(ghost.player), Strength.load(state.runs[bot.player.id].rating)
    fixed = stakes.Rated(house.strength(level), None)
    new = house.rate(before, bot.place, level, ghost.place)
    return [new if run is bot else fixed for run in runs]
