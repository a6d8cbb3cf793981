"""What the games' solvers share: a budget, a verdict, and a search that leaves nothing out."""

import sys
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import Any, Literal, NamedTuple, TypeVar

Position = TypeVar("Position")
Move = TypeVar("Move")


class Verdict(NamedTuple):
    """Whether a board can be won with every card known."""

    #: `lost` is proved. `unknown` means that the budget ran out first.
    result: Literal["won", "lost", "unknown"]
    #: With `won`, the moves that win.
    line: list[str] | None
    #: How many positions were looked at.
    positions: int


class OutOfBudget(Exception):
    """A search has looked at all the positions that it may."""


@dataclass(slots=True)
class Budget:
    """How many more positions may be looked at. Unlike a time, it gives the same result again."""

    left: int = sys.maxsize

    def allow(self, wanted: int) -> int:
        """As many of these positions as are left, which the caller then takes off `left`."""
        if self.left <= 0:
            raise OutOfBudget
        return wanted if wanted < self.left else self.left


def exhaust(
    start: Position,
    steps: Callable[[Position], Iterable[tuple[Iterable[Move], Position]]],
    key: Callable[[Position], Hashable],
    distance: Callable[[Position], int],
    budget: Budget,
) -> list[Move] | None:
    """The moves to a `distance` of 0, nearest first, or None if no position in reach has that.

    None is a proof, provided that `steps` leaves out only what a win never needs, and that
    positions with one `key` are all winnable or all lost.
    """
    order = count(0, -1)
    queue: list[tuple[int, int, Position, Any]] = [(distance(start), next(order), start, None)]
    seen = {key(start)}
    while queue:
        far, _, position, trail = heappop(queue)
        if not far:
            line: list[Move] = []
            while trail:
                trail, moves = trail
                line[:0] = moves
            return line
        budget.left -= budget.allow(1)
        for moves, after in steps(position):
            if (name := key(after)) not in seen:
                seen.add(name)
                heappush(queue, (distance(after), next(order), after, (trail, moves)))
    return None
