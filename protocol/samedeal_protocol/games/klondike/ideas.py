"""The things that a Klondike player looks for, each with its reason.

An idea is given the view and `card`, a card that is or could come on top of the waste. Each one
gains something for good, or prepares a move that does and that an earlier idea of `ALL` finds.
So hints, which are asked for one by one, never go round in a circle.
"""

from collections.abc import Callable, Iterator

from ..deck import RANK, RED, card_name
from ..moves import written
from ..view import Advice, View
from .rules import FOUNDATIONS, HOME, TABLEAU, TAKES

Idea = Callable[[View, str | None], Advice | None]

_RED_FOUNDATIONS = ("f2", "f3")


def turn_up(view: View, card: str | None) -> Advice | None:
    for pile in sorted(_covering(view), key=lambda pile: -view.hidden[pile]):
        cards = view.piles[pile]
        target = _taker(view, cards[0])
        if len(cards) == 1 and _goes_home(view, cards[0]) and (not target or _safe(view, cards[0])):
            target = HOME[cards[0]]
        if target:
            why = f"Move {card_name(cards[0])}: that turns up a card, and new cards win games."
            return Advice([written(pile, target, len(cards))], why)
    return None


def send_home_safely(view: View, card: str | None) -> Advice | None:
    for pile, top in _tops(view, card):
        if _goes_home(view, top) and _safe(view, top):
            why = f"Send {card_name(top)} home: no card will need to lie on it."
            return Advice([written(pile, HOME[top])], why)
    return None


def build(view: View, card: str | None) -> Advice | None:
    if card and (target := _taker(view, card)):
        why = f"Build {card_name(card)} on the tableau, where other cards can lie on it."
        return Advice([written("w", target)], why)
    return None


def make_space(view: View, card: str | None) -> Advice | None:
    for pile in TABLEAU:
        cards = view.piles[pile]
        movable = cards and not view.hidden[pile] and cards[0][0] != "K"
        if movable and (target := _taker(view, cards[0])):
            why = f"Move {card_name(cards[0])}: that empties a pile for a King."
            return Advice([written(pile, target, len(cards))], why)
    return None


def send_home(view: View, card: str | None) -> Advice | None:
    for pile, top in _tops(view, card):
        if _goes_home(view, top):
            why = f"Send {card_name(top)} home: it scores, and can come back if it is needed."
            return Advice([written(pile, HOME[top])], why)
    return None


def split_run(view: View, card: str | None) -> Advice | None:
    for pile in TABLEAU:
        cards = view.piles[pile]
        for place in range(1, len(cards)):
            under, moved = cards[place - 1], cards[place]
            if _goes_home(view, under) and (target := _taker(view, moved)):
                why = f"Move {card_name(moved)} aside, so that {card_name(under)} can go home."
                return Advice([written(pile, target, len(cards) - place)], why)
    return None


def take_back(view: View, card: str | None) -> Advice | None:
    stuck = [view.piles[pile][0] for pile in _covering(view)] + ([card] if card else [])
    for pile in FOUNDATIONS:
        if (top := view.top(pile)) and (target := _taker(view, top)):
            for other in stuck:
                if other in TAKES[top]:
                    why = f"Take {card_name(top)} back, so that {card_name(other)} can lie on it."
                    return Advice([written(pile, target)], why)
    return None


ALL: tuple[Idea, ...] = (
    turn_up,
    send_home_safely,
    build,
    make_space,
    send_home,
    split_run,
    take_back,
)


def _covering(view: View) -> list[str]:
    return [pile for pile in TABLEAU if view.hidden[pile]]


def _tops(view: View, card: str | None) -> Iterator[tuple[str, str]]:
    if card:
        yield "w", card
    yield from ((pile, top) for pile in TABLEAU if (top := view.top(pile)))


def _taker(view: View, card: str) -> str | None:
    return next((pile for pile in TABLEAU if card in TAKES[view.top(pile)]), None)


def _goes_home(view: View, card: str) -> bool:
    return len(view.piles[HOME[card]]) == RANK[card]


def _safe(view: View, card: str) -> bool:
    """Whether every card that could lie on this one is home, or is an Ace."""
    others = (pile for pile in FOUNDATIONS if (pile in _RED_FOUNDATIONS) != RED[card])
    return RANK[card] < 2 or all(len(view.piles[pile]) >= RANK[card] for pile in others)
