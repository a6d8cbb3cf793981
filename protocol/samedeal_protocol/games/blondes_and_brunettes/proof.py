"""An exhaustive search of Blondes and Brunettes.

Cards can go to and fro between the foundations and the tableau in so many ways that the real
positions are seldom few enough. So a looser game is searched first, in which they are wherever
suits the player best. It allows all that the real one does: if it is lost, so is the real one.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..board import Board
from ..search import Budget, exhaust
from .position import codes, cost, every_step, key, places, position_of, spell
from .rules import FOUNDATIONS, FULL, KINDS, TABLEAU


class _Loose(NamedTuple):
    """A position of the looser game, with cards coded by `places`."""

    stock: bytes
    waste: bytes
    reserve: bytes
    #: For each kind, how many cards are at the bottom of a tableau pile.
    bottoms: bytes
    #: For each kind, how many are elsewhere in the tableau, or home. These move reversibly.
    free: bytes


def prove(board: Board, budget: Budget) -> list[str] | None:
    base = board.base
    assert base is not None
    if exhaust(_loosened(board, base), _loose_steps, _loose_key, _to_place, budget) is None:
        return None
    start = position_of(board.piles, codes(board._stock, base), base)
    hops = exhaust(start, every_step, key, lambda now: cost(now) + len(now.stock), budget)
    return None if hops is None else spell(hops, board.piles, base)


def _loosened(board: Board, base: str) -> _Loose:
    piles = board.piles
    bottoms = places([card for pile in TABLEAU for card in piles[pile][:1]], base)
    free = places([card for pile in (*TABLEAU, *FOUNDATIONS) for card in piles[pile]], base)
    return _Loose(
        places(board._stock, base),
        places(piles["w"], base),
        places(piles["r"], base),
        bytes(bottoms.count(kind) for kind in range(KINDS)),
        bytes(free.count(kind) - bottoms.count(kind) for kind in range(KINDS)),
    )


def _loose_key(position: _Loose) -> Hashable:
    return len(position.stock), position.waste, len(position.reserve), position.bottoms


def _to_place(position: _Loose) -> int:
    return len(position.stock) + 2 * len(position.waste) + 3 * len(position.reserve)


def _loose_steps(position: _Loose) -> Iterator[tuple[tuple[()], _Loose]]:
    """The moves that can't be taken back, each if some arrangement of the free cards allows it."""
    stock, waste, reserve, bottoms, free = position
    room = _room(bottoms, free)
    if room is None:
        return

    def goes_home(kind: int) -> bool:
        return not kind % FULL or room[kind] > 0

    def on_top(kind: int) -> bool:
        return room[kind] > free[kind - 1] - free[kind] - bottoms[kind]

    def goes_anywhere(kind: int) -> bool:
        return goes_home(kind) or on_top((kind + 1) % KINDS)

    if stock:
        yield (), _Loose(stock[:-1], waste + stock[-1:], reserve, bottoms, free)
    if reserve and goes_home(reserve[-1]):
        yield (), _Loose(stock, waste, reserve[:-1], bottoms, _added(free, reserve[-1], 1))
    if waste and goes_anywhere(waste[-1]):
        yield (), _Loose(stock, waste[:-1], reserve, bottoms, _added(free, waste[-1], 1))
    has_space = sum(bottoms) < len(TABLEAU)
    for kind in range(KINDS):
        if bottoms[kind] and on_top(kind) and goes_anywhere(kind):
            left, more = _added(bottoms, kind, -1), _added(free, kind, 1)
            if stock:
                yield (), _Loose(stock[:-1], waste, reserve, _added(left, stock[-1], 1), more)
            elif waste:
                yield (), _Loose(stock, waste[:-1], reserve, _added(left, waste[-1], 1), more)
            else:
                yield (), _Loose(stock, waste, reserve, left, more)
        if has_space and free[kind] and on_top(kind):
            yield (
                (),
                _Loose(stock, waste, reserve, _added(bottoms, kind, 1), _added(free, kind, -1)),
            )


def _room(bottoms: bytes, free: bytes) -> list[int] | None:
    """For each kind, a bound on how many more of the kind before it can be home than of its own.

    None if the cards can't be arranged at all.
    """
    # A free card that isn't home lies on the next kind, so at least this many fewer of that next
    # kind are home. Within a foundation's thirteen, it is never fewer than none.
    fewer = [free[kind - 1] - free[kind] - bottoms[kind] for kind in range(KINDS)]
    fewer = [gap if gap > 0 or not kind % FULL else 0 for kind, gap in enumerate(fewer)]
    most, least = list(free), [0] * KINDS
    for kind in (*range(KINDS), *range(FULL)):
        if (bound := most[kind - 1] - fewer[kind]) < most[kind]:
            most[kind] = bound
    for kind in (*reversed(range(KINDS)), *reversed(range(FULL, KINDS))):
        if (bound := least[kind] + fewer[kind]) > least[kind - 1]:
            least[kind - 1] = bound
    if min(most) < 0:
        return None
    return [most[kind - 1] - least[kind] for kind in range(KINDS)]


def _added(counts: bytes, kind: int, by: int) -> bytes:
    return counts[:kind] + bytes((counts[kind] + by,)) + counts[kind + 1 :]
