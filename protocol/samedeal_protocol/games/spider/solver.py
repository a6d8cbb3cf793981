"""A winning line for Spider: best first between draws, with the best few carried over each.

Every move has a cost, which keeps the lines short.
"""

from collections.abc import Hashable, Iterator
from heapq import heapify, heappop, heappush, nsmallest
from itertools import count, islice
from typing import NamedTuple

from ..board import Board
from ..search import Budget, exhaust
from ..trail import Trail, line_of
from .position import (
    BREAK_COST,
    RUN_COST,
    Position,
    codes,
    cost,
    draw,
    every_step,
    filling,
    needs_filling,
    position_of,
    shows_unseen,
    steps,
)
from .rules import TABLEAU

# A move costs this fraction of one unit of a position's cost.
MOVES_TO_A_UNIT = 2
# The share of the positions looked at that goes on to the next draw.
CARRIED = 8
# With the stock gone, everything that is left has to happen at once.
LAST_LOOKS_TIMES = 4


class Reached(NamedTuple):
    priority: int
    #: Breaks ties, newest first.
    order: int
    cost: int
    position: Position
    trail: Trail


class _Whole(NamedTuple):
    position: Position
    #: In the order drawn.
    stock: bytes
    cost: int


def solve(board: Board, looks: int, budget: Budget) -> list[str] | None:
    starts = [start_at(position_of(board.piles, board._face_down))]
    stock = codes(reversed(board._stock))
    for dealt in range(0, len(stock), len(TABLEAU)):
        cards = stock[dealt : dealt + len(TABLEAU)]
        looked_at = list(islice(explore(starts), budget.allow(looks)))
        budget.left -= len(looked_at)
        best = nsmallest(looks // CARRIED, looked_at)
        starts = [_drawn(reached, cards, order) for order, reached in enumerate(best)]
    for reached in islice(explore(starts), budget.allow(looks * LAST_LOOKS_TIMES)):
        budget.left -= 1
        if not reached.cost:
            return line_of(reached.trail)
    return None


def prove(board: Board, budget: Budget) -> list[str] | None:
    position = position_of(board.piles, board._face_down)
    start = _Whole(position, codes(reversed(board._stock)), cost(position))
    return exhaust(start, _every_move, _key, _distance, budget)


def _distance(now: _Whole) -> int:
    # A card in the stock costs the most that dealing it can, or every draw would be put off.
    return now.cost + (1 + RUN_COST + BREAK_COST) * len(now.stock)


def _every_move(now: _Whole) -> Iterator[tuple[tuple[str], _Whole]]:
    for move, change, after in every_step(now.position):
        yield (move,), _Whole(after, now.stock, now.cost + change)
    if now.stock and not needs_filling(now.position):
        after = draw(now.position, now.stock[: len(TABLEAU)])
        yield ("draw",), _Whole(after, now.stock[len(TABLEAU) :], cost(after))


def _key(now: _Whole) -> Hashable:
    # The order of the piles matters only while there are cards to be dealt onto them.
    return (now.position, len(now.stock)) if now.stock else tuple(sorted(now.position))


def start_at(position: Position) -> Reached:
    return Reached(MOVES_TO_A_UNIT * cost(position), 0, cost(position), position, None)


def explore(starts: list[Reached]) -> Iterator[Reached]:
    """The positions in reach without a draw, most promising first, but none past an unseen card."""
    order = count(-1, -1)
    queue = starts.copy()
    heapify(queue)
    seen: set[Position] = set()
    while queue:
        priority, _, so_far, position, trail = reached = heappop(queue)
        if (name := tuple(sorted(position))) in seen:
            continue
        seen.add(name)
        yield reached
        if shows_unseen(position):
            continue
        for move, change, after in steps(position):
            later = priority + MOVES_TO_A_UNIT * change + 1
            heappush(queue, Reached(later, next(order), so_far + change, after, (trail, (move,))))


def _drawn(reached: Reached, cards: bytes, order: int) -> Reached:
    position, moves = reached.position, []
    while needs_filling(position):
        move, _, position = filling(position)
        moves.append(move)
    position = draw(position, cards)
    priority = reached.priority + MOVES_TO_A_UNIT * (cost(position) - reached.cost) + len(moves)
    return Reached(priority, order, cost(position), position, (reached.trail, (*moves, "draw")))
