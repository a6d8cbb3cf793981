"""A winning line for Spider: best first between draws, with the best few carried over each.

Every move has a cost, which keeps the lines short.
"""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush, nsmallest
from itertools import count, islice
from typing import NamedTuple

from ..board import Board
from ..trail import Trail, line_of
from .position import (
    Position,
    codes,
    cost,
    draw,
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


def solve(board: Board, looks: int) -> list[str] | None:
    starts = [start_at(position_of(board.piles, board._face_down))]
    stock = codes(reversed(board._stock))
    for dealt in range(0, len(stock), len(TABLEAU)):
        cards = stock[dealt : dealt + len(TABLEAU)]
        best = nsmallest(looks // CARRIED, islice(explore(starts), looks))
        starts = [_drawn(reached, cards, order) for order, reached in enumerate(best)]
    for reached in islice(explore(starts), looks * LAST_LOOKS_TIMES):
        if not reached.cost:
            return line_of(reached.trail)
    return None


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
