"""Who may race whom, and who must wait before queueing."""

import math
from collections.abc import Iterable

from .shapes import Ticket

_FIRST_REACH = 100
_REACH_PER_S = 75
_ANYONE_AFTER_MS = 8000

_FIRST_PENALTY_MS = 60_000
_LONGEST_PENALTY_MS = 30 * 60_000


def reach(waited_ms: int) -> float:
    """How many rating points away an opponent may be."""
    if waited_ms >= _ANYONE_AFTER_MS:
        return math.inf
    return _FIRST_REACH + _REACH_PER_S * max(waited_ms, 0) / 1000


def choose(own: Ticket, others: Iterable[Ticket], now: int) -> Ticket | None:
    """The nearest in rating that either's wait allows, and among equals the longest waiting."""

    def gap(other: Ticket) -> float:
        return abs(other.rating - own.rating)

    allowed = [other for other in others if gap(other) <= reach(now - min(own.since, other.since))]
    return min(allowed, key=lambda other: (gap(other), other.since), default=None)


def no_show_penalty_ms(no_shows: int) -> int:
    """One no-show is an accident. Each further one doubles the wait."""
    if no_shows < 2:
        return 0
    return min(_FIRST_PENALTY_MS << min(no_shows - 2, 10), _LONGEST_PENALTY_MS)
