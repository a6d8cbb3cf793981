"""The moves by which a search reached a position, sharing their start with its other positions."""

from collections.abc import Sequence
from typing import TypeAlias

#: The trail before the last step, and that step's moves.
Trail: TypeAlias = "tuple[Trail, Sequence[str]] | None"


def line_of(trail: Trail) -> list[str]:
    """The moves, first to last."""
    moves: list[str] = []
    while trail:
        trail, step = trail
        moves[:0] = step
    return moves
