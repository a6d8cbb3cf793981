"""What a tap means in Spider, and how a won game finishes itself."""

from ..moves import written
from ..tableau import rightwards
from ..view import View
from .rules import ABOVE, TABLEAU, run_length


def tap_card(view: View, pile: str, index: int) -> list[str]:
    """Move a card and those above it onto its own suit, or else another, or else to a space."""
    cards = view.piles[pile]
    moves = {to: written(pile, to, len(cards) - index) for to in rightwards(TABLEAU, pile)}
    targets = [target for target, move in moves.items() if move in view.legal]
    if not index and not view.hidden.get(pile):
        targets = [target for target in targets if view.piles[target]]
    targets.sort(key=lambda to: (not view.piles[to], view.top(to) != ABOVE[cards[index]]))
    return [moves[target] for target in targets[:1]]


def tap(view: View, pile: str) -> list[str]:
    """Move the most cards that can move."""
    cards = view.piles[pile]
    places = range(len(cards) - run_length(cards), len(cards))
    return next(filter(None, (tap_card(view, pile, index) for index in places)), [])


def joining(view: View) -> str | None:
    """The leftmost move of a whole run onto its own suit."""
    for source in TABLEAU:
        cards = view.piles[source]
        if (count := run_length(cards)) and (above := ABOVE[cards[-count]]):
            for target in TABLEAU:
                if view.top(target) == above:
                    return written(source, target, count)
    return None
