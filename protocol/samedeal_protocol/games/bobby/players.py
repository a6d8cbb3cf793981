"""House players and hints for Bobby."""

from random import Random

from ..view import View
from .gestures import tap


def plan(view: View, level: str, rng: Random) -> list[str]:
    move = hint(view)
    return [move] if move else []


def hint(view: View) -> str | None:
    moves = tap(view, "w") + [move for move in ("draw", "redeal") if move in view.legal]
    return moves[0] if moves else None
