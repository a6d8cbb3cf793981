"""What a tap means in Blondes and Brunettes."""

from ..board import ends
from ..view import View
from .rules import FOUNDATIONS, TABLEAU


def tap(view: View, pile: str) -> list[str]:
    """Send the top card to a foundation, or else onto a tableau card, or else to a space."""
    targets = [ends(move)[1] for move in view.legal if move.startswith(f"{pile}-")]
    if pile in FOUNDATIONS:
        # Its card has a place on the foundations already: moving it among them gains nothing.
        targets = [target for target in targets if target in TABLEAU]
    elif len(view.piles[pile]) == 1:
        targets = [target for target in targets if target in FOUNDATIONS or view.piles[target]]
    targets.sort(key=lambda target: (target in TABLEAU, not view.piles[target], target))
    return [f"{pile}-{target}" for target in targets[:1]]
