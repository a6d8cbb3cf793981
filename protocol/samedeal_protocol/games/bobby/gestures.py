"""What a tap and a slide mean in Bobby."""

from ..view import View
from .rules import FOUNDATIONS, NEIGHBOURS, OTHER


def slide(view: View, source: str) -> list[str]:
    """Shift cards to the other foundation until the waste's top can play, or shift them all.

    Each foundation is a chain of neighbours, so if its top card may move, the rest may follow.
    """
    if source not in FOUNDATIONS:
        return []
    move = f"{source}-{OTHER[source]}"
    chain = view.piles[source]
    if move not in view.legal or (len(chain) == 1 and not view.piles[OTHER[source]]):
        return []
    if card := view.top("w"):
        for count in range(1, len(chain)):
            if not NEIGHBOURS[card].isdisjoint((chain[-count], chain[-count - 1])):
                return [move] * count
    return [move] * len(chain)


def tap(view: View, pile: str) -> list[str]:
    """Play the waste's top, keeping an empty foundation free if it can; or slide a foundation."""
    if pile != "w":
        return slide(view, pile)
    targets = [target for target in FOUNDATIONS if f"w-{target}" in view.legal]
    targets.sort(key=lambda target: not view.piles[target])
    return [f"w-{target}" for target in targets[:1]]
