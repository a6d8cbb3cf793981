"""Messages built from what may be seen. A seed leaves through `race_end` here, or in a record."""

from typing import Any

from pydantic_core import to_json

from samedeal_protocol.games import Run, commitment
from samedeal_protocol.messages import Board, Hint, RaceEnd, RaceStart
from samedeal_protocol.messages.fields import Ref
from samedeal_protocol.modes import Flag
from samedeal_server.ratings import house
from samedeal_server.ratings.strength import Strength

from .ghosts import level_of
from .shapes import RaceState

_VOIDED = (
    "The server's copy of this race was damaged, so the race was called off. "
    "It counts for nothing, and you can start another."
)


def header(state: RaceState) -> dict[str, Any]:
    """The fields that `race_start`, `watching` and a listed race share."""
    players = [seat.player for seat in state.seats]
    if state.result:
        players += [run.player for run in state.result.standings if run.player.ghost]
    elif state.ghost:
        players.append(state.ghost.player)
    ratings = None
    if Flag.RATED in state.flags:
        ratings = {s.player.id: Strength.load(s.rating).shown(state.game) for s in state.seats}
        for ghost in players[len(state.seats) :]:
            ratings[ghost.id] = house.strength(level_of(ghost)).shown(state.game)
    return {
        "race": state.race,
        "game": state.game,
        "mode": state.mode,
        "players": players,
        "commitment": commitment(state.game, state.seed),
        "chosen_seed": state.chosen_seed,
        "starts_at": state.starts_at,
        "ends_at": state.ends_at,
        "open_table": state.open_table,
        "date": state.date,
        "ratings": ratings,
        "event": state.event,
        "round": state.round,
    }


def race_start(state: RaceState, ref: Ref | None) -> RaceStart:
    return RaceStart(
        ref=ref,
        **header(state),
        first_move_by=state.first_move_by,
        reconnect_ms=state.reconnect_ms,
        idle_ms=state.idle_ms,
        head_start=state.head_start,
    )


def scores(state: RaceState) -> dict[str, tuple[int, str | None]]:
    """Each run's score and outcome, a ghost's too."""
    if state.result:
        return {run.player.id: (run.score, run.outcome) for run in state.result.standings}
    found = {player: (run.score, run.outcome) for player, run in state.runs.items()}
    if (ghost := state.ghost) and state.ended_at is None:
        step = ghost.steps[ghost.steps_by(state.ghost_clock_ms) - 1]
        found[ghost.player.id] = step.score, step.outcome
    return found


def progress(race: str, player: str, score: int, outcome: str | None) -> bytes:
    """This is the commonest frame after `moved`, so it too is built without its model."""
    frame = {"type": "progress", "race": race, "player": player, "score": score, "outcome": outcome}
    return to_json(frame)


def table(race: str, run: Run) -> dict[str, Any]:
    """The fields that `board` and `watch_board` share."""
    board = run.board
    return {"race": race, "seq": run.seq, **board.visible(), "base": board.base, "score": run.score}


def board(race: str, run: Run, ends_at: int, lag_ms: int, ref: Ref | None) -> Board:
    legal = run.board.legal()
    return Board(ref=ref, **table(race, run), legal=legal, ends_at=ends_at, lag_ms=lag_ms or None)


def watch_board(race: str, player: str, run: Run) -> bytes:
    return to_json({"type": "watch_board", "player": player, **table(race, run)})


def moved(race: str, run: Run, changed: tuple[str, ...], lag_ms: int, ref: Ref | None) -> bytes:
    """Building a `Moved` would double a move's cost. The tests hold this frame to the schema."""
    frame: dict[str, Any] = {
        "type": "moved",
        "race": race,
        "seq": run.seq,
        **run.board.visible(changed),
        "score": run.score,
        "legal": run.board.legal(),
    }
    if lag_ms:
        frame["lag_ms"] = lag_ms
    if ref is not None:
        frame["ref"] = ref
    return to_json(frame)


def hint(race: str, run: Run, ref: Ref | None) -> Hint:
    moves, why = run.game.advise(run.view()) or (None, None)
    move = moves[0] if moves else None
    return Hint(ref=ref, race=race, seq=run.seq, move=move, moves=moves, why=why)


def race_end(state: RaceState, ref: Ref | None = None) -> RaceEnd:
    assert state.result is not None
    return RaceEnd(
        ref=ref,
        race=state.race,
        seed=None if state.why_sealed or state.voided else state.seed,
        rated=state.result.rated,
        standings=state.result.standings,
        game=state.game,
        mode=state.mode,
        event=state.event,
        daily=state.daily,
        ended_by_host=state.ended_by_host,
        unrated_because=state.result.unrated_because,
        voided=_VOIDED if state.voided else None,
        move_counts=state.result.seqs,
    )
