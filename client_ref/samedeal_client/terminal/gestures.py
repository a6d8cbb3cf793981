"""A gesture, and the moves that it makes on a board."""

from collections.abc import Sequence
from dataclasses import dataclass

from samedeal_protocol.games import STOCK, UNDO, CardMove, Game, View, card_name

from .cards import rank_name


@dataclass(frozen=True, slots=True)
class Gesture:
    """A tap on a pile or on one of its cards, or with `target` a chosen move."""

    source: str
    target: str | None = None
    #: A card that was pointed at, as its place from the bottom and its name.
    down_to: tuple[int, str] | None = None
    #: A card that was named by its rank: the one nearest the top.
    rank: str | None = None
    #: A card that was picked with the arrows, as its place from the top, from 1.
    depth: int = 0


DRAW = Gesture(STOCK)
TAKE_BACK = Gesture(UNDO)


class NoMove(Exception):
    """The gesture makes no move on this board."""


def moves_for(game: Game, view: View, gesture: Gesture) -> list[str]:
    """A chosen move is given even if it is illegal, so that the rules can say why."""
    source, target = gesture.source, gesture.target
    if source == STOCK:
        if not view.stock and "redeal" not in view.legal:
            raise NoMove("The stock is used up.")
        return game.obvious(view, STOCK) or ["draw"]
    cards = view.piles[source]
    if not cards:
        raise NoMove("That pile is empty.")
    index = index_of(cards, gesture)
    chain = game.kinds[source] == "chain"
    if target:
        count = 1 if index is None or chain else len(cards) - index
        if moves := game.carry(view, source, index, target):
            return moves
        if count > 1 and not view.hidden:
            raise NoMove("In this game cards move one at a time.")
        return [str(CardMove(source, target, count))]
    moves = game.obvious(view, source) if index is None else game.tap_card(view, source, index)
    if moves:
        return moves
    if chain and all(view.piles[pile] for pile in game.layout[-1]):
        raise NoMove("A chain slides only while the two top cards are one rank apart.")
    raise NoMove(f"{card_name(cards[-1 if index is None else index])} has nowhere useful to go.")


def index_of(cards: Sequence[str], gesture: Gesture) -> int | None:
    """The place from the bottom of the card that the gesture names, if it names one."""
    if gesture.rank:
        places = [place for place, card in enumerate(cards) if card[0] == gesture.rank]
        if not places:
            raise NoMove(f"That chain has no {rank_name(gesture.rank)}.")
        return places[-1]
    if gesture.depth:
        return max(len(cards) - gesture.depth, 0)
    if gesture.down_to:
        place, card = gesture.down_to
        if list(cards[place : place + 1]) != [card]:
            raise NoMove(f"{card_name(card)} has moved already.")
        return place
    return None
