"""Adding a run's moves to its log in the store."""

from collections.abc import Awaitable
from typing import Any, Literal

from samedeal_server.connection import Caller
from samedeal_server.storage.store import Store

from .shapes import RaceState


class MoveLog:
    """One connection's way to one run's log. It holds the race's terms, which go with each move."""

    __slots__ = ("_always", "_batcher", "_conn", "_cutoff_ms", "_run", "_starts_at")

    def __init__(self, store: Store, race: RaceState, caller: Caller) -> None:
        self._batcher = store.batcher
        self._run = f"{race.race}:{caller['player']}"
        self._conn = caller["conn"]
        self._starts_at = race.starts_at
        self._cutoff_ms = race.cutoff_ms
        self._always: dict[str, Any] = {}
        if race.down is not None:
            self._always["down"] = race.down
        if race.open_table:
            self._always["open_table"] = True

    def append(
        self, seq: int, move: str, owed_ms: int, new_score: int | None, outcome: str | None
    ) -> Awaitable[int | Literal[False]]:
        """The run's credit so far, once the move is on disk. False if the store turned it away.

        `owed_ms` is what the run is owed for waiting on this move's answer.
        """
        item: list[object] = [
            self._run,
            self._conn,
            str(seq - 1),
            str(seq),
            move,
            str(owed_ms),
            self._starts_at,
            self._cutoff_ms,
        ]
        if new_score or outcome or self._always:
            extra = self._always.copy()
            if new_score:
                extra["score"] = str(new_score)
            if outcome:
                extra["outcome"] = outcome
            item.append(extra)
        return self._batcher.combine("races.moves.append", self._run, item)
