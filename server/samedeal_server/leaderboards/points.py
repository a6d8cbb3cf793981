"""A board orders players by one number, their points, highest best. Here is what a run earns."""

from typing import Any

from samedeal_protocol.messages import Outcome, Standing
from samedeal_protocol.modes import Flag
from samedeal_server.races.shapes import RaceState, Result

_MS_PER_CARD = 10**10


def pack(score: int, time_ms: int) -> int:
    """A score and a time as points. They add, so a season is the sum of its days.

    A month's sum stays far below 2^53, where a double would start to lose milliseconds.
    """
    return score * _MS_PER_CARD - time_ms


def unpack(points: float) -> tuple[int, int]:
    score = -(-int(points) // _MS_PER_CARD)
    return score, score * _MS_PER_CARD - int(points)


def earned(state: RaceState, result: Result, own: Standing) -> dict[str, Any]:
    """The leaderboards' `Contribution` to a settlement."""
    is_rated_clear = result.rated and own.outcome == Outcome.CLEARED
    return {
        "clear_ms": own.time_ms if is_rated_clear else None,
        "daily_points": str(pack(own.score, own.time_ms)) if Flag.DAILY in state.flags else None,
    }
