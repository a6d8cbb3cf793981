"""What a tap means in Klondike, and how a won game finishes itself."""

from ..board import win_by
from ..deck import RANK
from ..moves import written
from ..tableau import rightwards
from ..view import View
from .rules import HOME, TABLEAU, KlondikeBoard


def tap_card(view: View, pile: str, index: int) -> list[str]:
    """Send a card home, or else to the next tableau pile that takes it and those above it."""
    cards = view.piles[pile]
    card, count = cards[index], len(cards) - index
    # A King with nothing under it would only trade one empty pile for another.
    settled = pile in TABLEAU and card[0] == "K" and not view.hidden[pile]
    targets = [HOME[card], *(() if settled else rightwards(TABLEAU, pile))]
    moves = (written(pile, target, count) for target in targets)
    return [move for move in moves if move in view.legal][:1]


def tap(view: View, pile: str) -> list[str]:
    """Send the top card home, or else move the most cards that can move."""
    cards = view.piles[pile]
    if (move := written(pile, HOME[cards[-1]])) in view.legal:
        return [move]
    return next(filter(None, (tap_card(view, pile, index) for index in range(len(cards)))), [])


def finish(board: KlondikeBoard) -> list[str]:
    """Send home the lowest card that can go, or else turn the stock, until a pass is in vain."""
    waste_at_redeal = None

    def choose(view: View) -> str | None:
        nonlocal waste_at_redeal
        tops = [(card, pile) for pile in ("w", *TABLEAU) if (card := view.top(pile))]
        for card, pile in sorted(tops, key=lambda top: RANK[top[0]]):
            if (move := written(pile, HOME[card])) in view.legal:
                return move
        if view.stock:
            return "draw"
        if not view.piles["w"] or waste_at_redeal == (view.score, view.piles["w"]):
            return None
        waste_at_redeal = (view.score, view.piles["w"])
        return "redeal"

    return win_by(board, choose)
