"""What a tap means in Blondes and Brunettes."""

from ..board import ends
from ..view import View
from .rules import FOUNDATIONS, FULL, TABLEAU


def tap(view: View, pile: str) -> list[str]:
    """Send the top card to a foundation, or else onto a tableau card, or else to a space."""
    targets = [ends(move)[1] for move in view.legal if move.startswith(f"{pile}-")]
    targets = [target for target in targets if not _pointless(view, pile, target)]
    targets.sort(key=lambda target: (target in TABLEAU, not view.piles[target], target))
    return [f"{pile}-{target}" for target in targets[:1]]


def homeward(view: View) -> str | None:
    """A move to a foundation: from the reserve, or else the waste, or else the tableau."""
    moves = (f"{pile}-{home}" for pile in ("r", "w", *TABLEAU) for home in FOUNDATIONS)
    legal = set(view.legal)
    return next((move for move in moves if move in legal), None)


def _pointless(view: View, source: str, target: str) -> bool:
    height = len(view.piles[source])
    if source in FOUNDATIONS:
        return target in FOUNDATIONS or height == FULL
    # Two such piles only trade places, as does a lone card with a space.
    return source in TABLEAU and target in TABLEAU and len(view.piles[target]) == height - 1
