"""Spider cut down to what a search needs, for the solver and the players alike.

A position is the ten piles. A card is coded as 16 × its suit + its rank, plus 128 if face down.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..deck import DECK, RANK, SUITS
from ..moves import written
from .rules import FULL, TABLEAU

#: A face-down card that the player can't see. It takes nothing, and goes only to a space.
UNSEEN = "??"

_RANK_BITS = 15
_DOWN = 128
_CODE = {card: 16 * SUITS.index(card[1]) + RANK[card] for card in DECK} | {UNSEEN: _RANK_BITS}

FACE_DOWN_COST = 5
RUN_COST = 3
# On top of the run's cost, for one that doesn't lie on the next rank up.
BREAK_COST = 4

Position = tuple[bytes, ...]
#: A move, by how much it changes the cost, and the position after it.
Step = tuple[str, int, Position]


class Shape(NamedTuple):
    """What a search needs to know of one pile."""

    cost: int
    #: The length of the run at the top, and the number of runs.
    run: int
    runs: int


def codes(cards: Iterable[str], face_down: bool = False) -> bytes:
    return bytes(_CODE[card] + _DOWN * face_down for card in cards)


def position_of(
    piles: Mapping[str, Sequence[str]], face_down: Mapping[str, Sequence[str]]
) -> Position:
    return tuple(codes(face_down[pile], face_down=True) + codes(piles[pile]) for pile in TABLEAU)


@lru_cache(maxsize=8192)
def shape(pile: bytes) -> Shape:
    face_up = [card for card in pile if card < _DOWN]
    run = runs = min(len(face_up), 1)
    breaks = 0
    for under, card in pairwise(face_up):
        if under == card + 1:
            run += 1
        else:
            run, runs = 1, runs + 1
            breaks += under & _RANK_BITS != (card & _RANK_BITS) + 1
    hidden = len(pile) - len(face_up)
    cost = len(pile) + FACE_DOWN_COST * hidden + RUN_COST * runs + BREAK_COST * breaks
    return Shape(cost, run, runs)


def cost(position: Position) -> int:
    """How far a position looks from won, leaving out the stock. Zero is a bare table."""
    return sum([shape(pile).cost for pile in position])


def score(position: Position, stock: int) -> int:
    """The points that the table has now, with so many cards in the stock."""
    face_down = sum(card >= _DOWN for pile in position for card in pile)
    return 8 * FULL - stock - face_down - sum(shape(pile).runs for pile in position)


def shows_unseen(position: Position) -> bool:
    return any(pile[-1] == _RANK_BITS for pile in position if pile)


def needs_filling(position: Position) -> bool:
    """Whether an empty pile stands in the way of a draw."""
    return b"" in position and sum(map(len, position)) >= len(TABLEAU)


def steps(position: Position) -> Iterator[Step]:
    """Each whole run's moves, and those that part a run to make a longer one."""
    takers: dict[int, list[int]] = {}
    space = None
    for index, pile in enumerate(position):
        if pile:
            takers.setdefault((pile[-1] & _RANK_BITS) - 1, []).append(index)
        elif space is None:
            space = index
    for source, pile in enumerate(position):
        if not pile:
            continue
        run, rank = shape(pile).run, pile[-1] & _RANK_BITS
        for target in takers.get(rank + run - 1, ()):
            yield step(position, source, target, run)
        if space is not None and run < len(pile):
            yield step(position, source, space, run)
        for count in range(1, run):
            for target in takers.get(rank + count - 1, ()):
                onto = position[target]
                if onto[-1] == pile[-count] + 1 and shape(onto).run + count > run:
                    yield step(position, source, target, count)


def every_step(position: Position) -> Iterator[Step]:
    """Every legal move of cards."""
    for source, pile in enumerate(position):
        run = shape(pile).run
        for target, onto in enumerate(position):
            if not onto:
                for count in range(1, run + 1):
                    yield step(position, source, target, count)
            elif run and 0 < (count := (onto[-1] & _RANK_BITS) - (pile[-1] & _RANK_BITS)) <= run:
                yield step(position, source, target, count)


def filling(position: Position) -> Step:
    """The cheapest move that fills a space and leaves no new one, parting a run if it must."""
    space = position.index(b"")
    whole = [(index, shape(pile).run) for index, pile in enumerate(position)]
    options = [(index, run) for index, run in whole if run < len(position[index])]
    options = options or [(index, 1) for index, run in whole if run > 1]
    return min((step(position, index, space, count) for index, count in options), key=_change)


def _change(made: Step) -> int:
    return made[1]


def step(position: Position, source: int, target: int, count: int) -> Step:
    piles = list(position)
    old_source, old_target = piles[source], piles[target]
    piles[source] = left = _turned_up(old_source[:-count])
    piles[target] = grown = _collected(old_target + old_source[-count:])
    change = shape(left).cost + shape(grown).cost - shape(old_source).cost - shape(old_target).cost
    return written(TABLEAU[source], TABLEAU[target], count), change, tuple(piles)


def draw(position: Position, cards: bytes) -> Position:
    return tuple(_collected(pile + cards[at : at + 1]) for at, pile in enumerate(position))


def _collected(pile: bytes) -> bytes:
    return _turned_up(pile[:-FULL]) if shape(pile).run == FULL else pile


def _turned_up(pile: bytes) -> bytes:
    return pile[:-1] + bytes((pile[-1] - _DOWN,)) if pile and pile[-1] >= _DOWN else pile
