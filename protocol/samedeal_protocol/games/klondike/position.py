"""Klondike cut down to what a search needs, for the solver and the hard player alike.

The *talon* is the waste followed by the stock, in the order drawn. Turning to any card of it that
can be reached, and playing that card, is one step.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..deck import DECK
from ..moves import written
from ..view import View
from .rules import FOUNDATIONS, TABLEAU, TAKES

#: A face-down card that the player can't see. It goes nowhere and takes nothing.
UNSEEN = "??"

# A card is coded as its place in `DECK`, which is 13 × its suit + its rank.
_CODE = {card: code for code, card in enumerate((*DECK, UNSEEN))}
_TAKES = [tuple(_CODE[card] for card in TAKES.get(top, ())) for top in _CODE]
_KINGS = tuple(_CODE[card] for card in TAKES[None])
_OTHER_COLOUR = ((1, 2), (0, 3), (0, 3), (1, 2))


class Position(NamedTuple):
    #: Each tableau pile whole, and how many of its cards are face down.
    piles: tuple[bytes, ...]
    hidden: tuple[int, ...]
    talon: bytes
    #: How many cards of the talon are on the waste.
    turned: int
    #: How many cards each foundation has.
    home: tuple[int, ...]


#: The moves that lead to a position, and that position.
Step = tuple[tuple[str, ...], Position]


def position_of(
    view: View, face_down: Mapping[str, Sequence[str]], stock: Sequence[str]
) -> Position:
    """`stock` is in the order drawn."""
    return Position(
        tuple(_codes((*face_down[pile], *view.piles[pile])) for pile in TABLEAU),
        tuple(len(face_down[pile]) for pile in TABLEAU),
        _codes((*view.piles["w"], *stock)),
        len(view.piles["w"]),
        tuple(len(view.piles[pile]) for pile in FOUNDATIONS),
    )


def _codes(cards: Sequence[str]) -> bytes:
    return bytes(_CODE[card] for card in cards)


def key(position: Position, draws: int) -> object:
    """Equal for positions with the same cards in reach."""
    piles, _, talon, turned, _ = position
    return frozenset(piles), talon, turned if turned % draws and turned < len(talon) else 0


@cache
def reach(size: int, turned: int, draws: int) -> dict[int, tuple[str, ...]]:
    """For each place in a talon that can come to the top of the waste, the moves that bring it."""
    ways: dict[int, tuple[str, ...]] = {turned - 1: ()} if turned else {}
    moves: tuple[str, ...] = ()
    for _ in range(2):
        while turned < size:
            turned, moves = min(turned + draws, size), (*moves, "draw")
            ways.setdefault(turned - 1, moves)
        turned, moves = 0, (*moves, "redeal")
    return ways


def steps(position: Position, draws: int) -> Iterator[Step]:
    """Everything worth trying. A tableau card that nothing needs to lie on is simply sent home."""
    piles, hidden, talon, turned, home = position
    wanted = {13 * suit + rank for suit, rank in enumerate(home) if rank < 13}
    takers: dict[int, int] = {}
    homeward = []
    for index, pile in enumerate(piles):
        for card in _TAKES[pile[-1]] if pile else _KINGS:
            takers.setdefault(card, index)
        if pile and pile[-1] in wanted:
            suit, rank = divmod(pile[-1], 13)
            if rank < 2 or all(home[other] >= rank for other in _OTHER_COLOUR[suit]):
                yield _send_home(position, index)
                return
            homeward.append(index)
    for index in homeward:
        yield _send_home(position, index)
    for source, pile in enumerate(piles):
        first = hidden[source]
        for place in range(first, len(pile)):
            target = takers.get(pile[place])
            if target is None or not (place or piles[target]):
                continue
            # Part of a run moves only to let the card under it go home.
            if place == first or pile[place - 1] in wanted:
                yield _carry(position, source, place, target)
    for place, turns in reach(len(talon), turned, draws).items():
        card = talon[place]
        if card in wanted:
            rest, after = talon[:place] + talon[place + 1 :], _raised(home, card // 13, 1)
            move = written("w", FOUNDATIONS[card // 13])
            yield (*turns, move), Position(piles, hidden, rest, place, after)
        if (target := takers.get(card)) is not None:
            rest, built = talon[:place] + talon[place + 1 :], _added(piles, target, card)
            move = written("w", TABLEAU[target])
            yield (*turns, move), Position(built, hidden, rest, place, home)
    for suit, count in enumerate(home):
        card = 13 * suit + count - 1
        if count > 2 and (target := takers.get(card)) is not None:
            built, after = _added(piles, target, card), _raised(home, suit, -1)
            move = written(FOUNDATIONS[suit], TABLEAU[target])
            yield (move,), Position(built, hidden, talon, turned, after)


def exact_key(position: Position, draws: int) -> Hashable:
    """`key`, but telling a card that is face down from the same card turned up."""
    piles, hidden, talon, turned, _ = position
    out_of_step = turned % draws and turned < len(talon)
    return frozenset(zip(piles, hidden, strict=True)), talon, turned if out_of_step else 0


def every_step(position: Position, draws: int) -> Iterator[Step]:
    """Every legal move, unless a tableau card can go home that no other card could ever need.

    That is so when all that could be built on it is home: the other colour's cards one rank
    lower, and its own colour's two ranks lower.
    """
    piles, hidden, talon, turned, home = position
    wanted = {13 * suit + rank for suit, rank in enumerate(home) if rank < 13}
    homeward = [index for index, pile in enumerate(piles) if pile and pile[-1] in wanted]
    for index in homeward:
        suit, rank = divmod(piles[index][-1], 13)
        if min(home) >= rank - 1 and all(home[other] >= rank for other in _OTHER_COLOUR[suit]):
            yield _send_home(position, index)
            return
    for index in homeward:
        yield _send_home(position, index)
    takers: dict[int, list[int]] = {}
    for index, pile in enumerate(piles):
        if pile or index == piles.index(b""):
            for card in _TAKES[pile[-1]] if pile else _KINGS:
                takers.setdefault(card, []).append(index)
    for source, pile in enumerate(piles):
        for place in range(hidden[source], len(pile)):
            for target in takers.get(pile[place], ()):
                yield _carry(position, source, place, target)
    for place, turns in reach(len(talon), turned, draws).items():
        card, rest = talon[place], talon[:place] + talon[place + 1 :]
        if card in wanted:
            after = Position(piles, hidden, rest, place, _raised(home, card // 13, 1))
            yield (*turns, written("w", FOUNDATIONS[card // 13])), after
        for target in takers.get(card, ()):
            after = Position(_added(piles, target, card), hidden, rest, place, home)
            yield (*turns, written("w", TABLEAU[target])), after
    for suit, count in enumerate(home):
        for target in takers.get(card := 13 * suit + count - 1, ()) if count else ():
            built, lowered = _added(piles, target, card), _raised(home, suit, -1)
            move = written(FOUNDATIONS[suit], TABLEAU[target])
            yield (move,), Position(built, hidden, talon, turned, lowered)


def _send_home(position: Position, source: int) -> Step:
    piles, hidden, talon, turned, home = position
    left, suit = piles[source][:-1], piles[source][-1] // 13
    piles = (*piles[:source], left, *piles[source + 1 :])
    if left and len(left) == hidden[source]:
        hidden = _raised(hidden, source, -1)
    move = written(TABLEAU[source], FOUNDATIONS[suit])
    return (move,), Position(piles, hidden, talon, turned, _raised(home, suit, 1))


def _carry(position: Position, source: int, place: int, target: int) -> Step:
    piles, hidden, talon, turned, home = position
    after, cards = list(piles), piles[source][place:]
    after[source] = piles[source][:place]
    after[target] += cards
    if place and place == hidden[source]:
        hidden = _raised(hidden, source, -1)
    move = written(TABLEAU[source], TABLEAU[target], len(cards))
    return (move,), Position(tuple(after), hidden, talon, turned, home)


def _added(piles: tuple[bytes, ...], index: int, card: int) -> tuple[bytes, ...]:
    return (*piles[:index], piles[index] + bytes((card,)), *piles[index + 1 :])


def _raised(counts: tuple[int, ...], index: int, by: int) -> tuple[int, ...]:
    return (*counts[:index], counts[index] + by, *counts[index + 1 :])
