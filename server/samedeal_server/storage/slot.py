"""A run's moves as scripts/append.lua takes them."""

from typing import Any

from .state import RaceState
from .store import Caller


class Slot:
    """Where one connection's moves in one run go, and the race's terms that come with each."""

    __slots__ = ("_always", "_conn", "_cutoff_ms", "_name", "_starts_at")

    def __init__(self, race: RaceState, caller: Caller) -> None:
        self._name = f"{race.race}:{caller.player}"
        self._conn = caller.conn
        self._starts_at = race.starts_at
        self._cutoff_ms = race.cutoff_ms
        self._always: dict[str, Any] = {}
        if race.down is not None:
            self._always["down"] = race.down
        if race.open_table:
            self._always["open_table"] = True

    def entry(
        self, seq: int, move: str, new_score: int | None, outcome: str | None
    ) -> list[object]:
        entry: list[object] = [
            self._name,
            self._conn,
            str(seq - 1),
            str(seq),
            move,
            self._starts_at,
            self._cutoff_ms,
        ]
        if new_score or outcome or self._always:
            news = self._always.copy()
            if new_score:
                news["score"] = str(new_score)
            if outcome:
                news["outcome"] = outcome
            entry.append(news)
        return entry
