"""From a race whose runs have all ended to its result, its record and its ratings."""

from typing import NamedTuple

from samedeal_protocol.games import commitment, get_game
from samedeal_protocol.messages import (
    RECORD_VERSION,
    Outcome,
    PastRace,
    Record,
    RunRecord,
    Standing,
)
from samedeal_protocol.standings import places
from samedeal_server import metrics
from samedeal_server.storage.link import Refused
from samedeal_server.storage.state import RaceState, RatingWrite, Result, SettledRun
from samedeal_server.storage.store import Store

from . import ghosts, merits
from .ratings import Strength, after_race


class Settlement(NamedTuple):
    record: Record
    result: Result
    runs: list[SettledRun]


async def settle(store: Store, race: str, keep_days: int, state: RaceState | None = None) -> None:
    """Safe on any number of nodes at once: the store takes the first and ignores the rest."""
    while True:
        state = state or await store.race(race)
        if state.result or state.ended_at is None:
            return
        try:
            if await store.settle(*work_out(state), keep_days):
                metrics.RACES_SETTLED.labels(state.game, state.mode).inc()
            return
        except Refused:
            # Another race of one of these players has changed their rating since it was read.
            state = None


def work_out(state: RaceState) -> Settlement:
    rated = (
        state.mode == "ranked"
        and not state.spoiled
        and all(run.dealt for run in state.runs.values())
    )
    runs = _placed(_runs(state))
    writes: dict[str, RatingWrite] = {}
    if rated:
        runs, writes = _rated(state, runs)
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
    )
    seqs = {player: run.seq for player, run in state.runs.items()}
    return Settlement(
        record,
        Result(rated=rated, standings=standings, seqs=seqs),
        [
            _entries(state, standings, own, writes.get(own.player.id))
            for own in standings
            if not own.player.ghost
        ],
    )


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
            )
        )
    if state.ghost_run and runs[0].outcome == Outcome.CLEARED:
        game = get_game(state.game)
        runs.append(ghosts.beaten_at(game, state.seed, state.ghost_run, runs[0].time_ms))
    elif state.ghost_run:
        runs.append(state.ghost_run)
    return runs


def _placed(runs: list[RunRecord]) -> list[RunRecord]:
    earned = places([(run.score, run.time_ms) for run in runs])
    placed = [run.model_copy(update={"place": n}) for run, n in zip(runs, earned, strict=True)]
    return sorted(placed, key=lambda run: run.place)


def _rated(
    state: RaceState, runs: list[RunRecord]
) -> tuple[list[RunRecord], dict[str, RatingWrite]]:
    stored = [state.runs[run.player.id].rating for run in runs]
    before = [Strength.load(text) for text in stored]
    after = after_race(before, [run.place for run in runs])
    rated, writes = [], {}
    for run, was, old, new in zip(runs, stored, before, after, strict=True):
        change = new.rating - old.rating
        shown = {"rating": new.rating, "rating_change": change, "provisional": new.provisional}
        rated.append(run.model_copy(update=shown))
        writes[run.player.id] = RatingWrite(was=was, now=new.stored(), merit=new.rating)
    return rated, writes


def _entries(
    state: RaceState, standings: list[Standing], own: Standing, rating: RatingWrite | None
) -> SettledRun:
    """What one player's history and the boards gain."""
    assert state.ended_at is not None
    past = PastRace(
        **own.model_dump(exclude={"player"}),
        race=state.race,
        game=state.game,
        mode=state.mode,
        ended_at=state.ended_at,
        players=len(standings),
        opponent=next((other.player for other in standings if other is not own), None),
    )
    return SettledRun(
        player=own.player.id,
        history=past.model_dump_json(),
        rating=rating,
        clear_ms=own.time_ms if rating and own.outcome == Outcome.CLEARED else None,
        daily_merit=str(merits.pack(own.score, own.time_ms)) if state.mode == "daily" else None,
    )
