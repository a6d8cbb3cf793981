"""Messages built from what may be seen. A seed leaves through `race_end` here, or in a record."""

from typing import Any

from samedeal_protocol.games import Run, commitment
from samedeal_protocol.messages import DailyResult, RaceEnd
from samedeal_protocol.messages.fields import Ref
from samedeal_server.storage.state import RaceState, RoomState

from .ratings import Strength


def header(state: RaceState) -> dict[str, Any]:
    """The fields that `race_start`, `watching` and a listed race share."""
    players = [seat.player for seat in state.seats]
    if state.result:
        players += [run.player for run in state.result.standings if run.player.ghost]
    elif state.ghost:
        players.append(state.ghost.player)
    ratings = None
    if state.mode == "ranked":
        ratings = {s.player.id: Strength.load(s.rating).shown(state.game) for s in state.seats}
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
    }


def table(race: str, run: Run) -> dict[str, Any]:
    """The fields that `board` and `watch_board` share."""
    board = run.board
    return {
        "race": race,
        "seq": run.seq,
        "piles": board.piles,
        "stock": board.stock,
        "redeals": board.redeals,
        "base": board.base,
        "score": run.score,
    }


def room(state: RoomState) -> dict[str, Any]:
    """The fields that `room` and `watching_room` share."""
    return {
        "code": state.code,
        "game": state.game,
        "seats": state.seats,
        "players": state.players,
        "chosen_seed": state.seed is not None,
        "time_limit_s": state.time_limit_s,
        "open_table": state.open_table,
        "race": state.live,
    }


def race_end(state: RaceState, ref: Ref | None = None) -> RaceEnd:
    assert state.result is not None
    daily = None
    if state.mode == "daily" and state.date:
        rank, total = state.daily_rank, state.daily_total
        daily = DailyResult(date=state.date, rank=rank, total=total, streak=state.streak)
    return RaceEnd(
        ref=ref,
        race=state.race,
        seed=None if state.sealed else state.seed,
        rated=state.result.rated,
        standings=state.result.standings,
        game=state.game,
        mode=state.mode,
        daily=daily,
    )
