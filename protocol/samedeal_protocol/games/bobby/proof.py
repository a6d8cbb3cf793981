"""An exhaustive search of Bobby, and the way to play a line with the fewest slides.

The order of a chain doesn't matter, only its ends and the pairs of ranks at which it can be
parted. Thirteen ranks make an odd circle, so those pairs follow from the cards played and the
chains' ends. Two positions with the same cards left, bottoms and tops are therefore the same.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..board import Board
from ..search import Budget, exhaust
from .position import Play, linked, plays, ranks, spell


class _Position(NamedTuple):
    stock: bytes
    waste: bytes
    redeals: int
    f1: bytes
    f2: bytes


def prove(board: Board, budget: Budget) -> list[str] | None:
    waste, f1, f2 = (ranks(board.piles[pile]) for pile in ("w", "f1", "f2"))
    start = _Position(ranks(board._stock), waste, board.redeals, f1, f2)
    return exhaust(start, _steps, _key, _cards_left, budget)


def with_fewest_slides(board: Board, line: list[str]) -> list[str]:
    """A winning line that draws and plays the same cards in the same order as this one."""
    board = board.copy()
    f1, f2 = ranks(board.piles["f1"]), ranks(board.piles["f2"])
    # For each state of the foundations: the slides so far, the moves, and the two foundations.
    ways: list[tuple[int, list[str], bytes, bytes]] = [(0, [], f1, f2)]
    for move in line:
        if move.startswith("w"):
            best = {}
            rank = ranks(board.piles["w"])[-1]
            options = [
                (slides + bool(shift), moves + spell(shift, target), next_f1, next_f2)
                for slides, moves, f1, f2 in ways
                for shift, target, next_f1, next_f2 in _every_play(rank, f1, f2)
            ]
            for slides, moves, f1, f2 in sorted(options, key=lambda way: (-way[0], -len(way[1]))):
                best[_ends(f1, f2)] = (slides, moves, f1, f2)
            ways = list(best.values())
        elif not move.startswith("f"):
            for way in ways:
                way[1].append(move)
        board.play(move)
    return min(ways, key=lambda way: (way[0], len(way[1])))[1]


def _cards_left(position: _Position) -> int:
    return len(position.stock) + len(position.waste)


def _key(position: _Position) -> Hashable:
    return position[:3], _ends(position.f1, position.f2)


def _ends(f1: bytes, f2: bytes) -> tuple[int, ...]:
    """The two ends of one chain, or else the bottoms and the tops of two."""
    if not f1 or not f2:
        return tuple(sorted(((f1 or f2)[0], (f1 or f2)[-1])))
    bottoms = sorted((f1[0], f2[0]))
    return tuple(bottoms if linked(f1, f2) else bottoms + sorted((f1[-1], f2[-1])))


def _steps(position: _Position) -> Iterator[tuple[list[str], _Position]]:
    stock, waste, redeals, f1, f2 = position
    if stock:
        yield ["draw"], _Position(stock[:-1], waste + stock[-1:], redeals, f1, f2)
    elif redeals:
        yield ["redeal"], _Position(waste[::-1], b"", redeals - 1, f1, f2)
    if waste:
        for shift, target, left, right in _every_play(waste[-1], f1, f2):
            yield spell(shift, target), _Position(stock, waste[:-1], redeals, left, right)


def _every_play(rank: int, f1: bytes, f2: bytes) -> list[Play]:
    return plays(rank, f1, f2, by_ends=True)
