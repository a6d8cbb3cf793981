"""What a tap and a slide mean in Bobby."""

from ..view import View
from .rules import NEIGHBOURS, OTHER


def slide_to(view: View, source: str, index: int) -> list[str]:
    """Shift cards to the other foundation until the one at `index` is on top there.

    Each foundation is a chain of neighbours, so if its top card may move, the rest may follow.
    """
    if source not in OTHER or (move := f"{source}-{OTHER[source]}") not in view.legal:
        return []
    chain = view.piles[source]
    if index < 0 or (len(chain) == 1 and not view.piles[OTHER[source]]):
        return []
    return [move] * (len(chain) - index)


def slide(view: View, source: str) -> list[str]:
    """Shift cards to the other foundation until the waste's top can play, or shift them all."""
    moves = slide_to(view, source, 0)
    if card := view.top("w"):
        for count in range(1, len(moves)):
            if not NEIGHBOURS[card].isdisjoint(view.piles[source][-count - 1 :][:2]):
                return moves[:count]
    return moves


def play_waste(view: View) -> list[str]:
    """Play the waste's top, keeping an empty foundation free if it can."""
    targets = [target for target in OTHER if f"w-{target}" in view.legal]
    targets.sort(key=lambda target: not view.piles[target])
    return [f"w-{target}" for target in targets[:1]]
