"""Best-first search in Klondike. Every move costs one, which keeps the lines short."""

from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from itertools import count

from ..board import Board
from ..search import Budget, exhaust
from ..trail import Trail, line_of
from .position import Position, every_step, exact_key, key, position_of, steps

LOOKS = 600

FACE_DOWN_COST = 24
TALON_COST = 8
NOT_HOME_COST = 6


def solve(board: Board, draws: int, effort: int, budget: Budget) -> list[str] | None:
    return search(_start(board), draws, distance_to_win, budget.allow(LOOKS * effort), budget)


def prove(board: Board, draws: int, budget: Budget) -> list[str] | None:
    moves, name = partial(every_step, draws=draws), partial(exact_key, draws=draws)
    return exhaust(_start(board), moves, name, distance_to_win, budget)


def _start(board: Board) -> Position:
    return position_of(board.view(), board._face_down, board._stock[::-1])


def distance_to_win(position: Position) -> int:
    return (
        FACE_DOWN_COST * sum(position.hidden)
        + TALON_COST * len(position.talon)
        + NOT_HOME_COST * (52 - sum(position.home))
    )


def search(
    start: Position,
    draws: int,
    distance: Callable[[Position], int],
    looks: int,
    budget: Budget | None = None,
) -> list[str] | None:
    """The moves to a `distance` of 0, if the `looks` most promising positions lead there."""
    order = count(0, -1)
    queue: list[tuple[int, int, int, Position, Trail]] = [(0, next(order), 0, start, None)]
    seen: set[object] = set()
    line = None
    while queue and len(seen) < looks:
        _, _, length, position, trail = heappop(queue)
        if not distance(position):
            line = line_of(trail)
            break
        if (name := key(position, draws)) in seen:
            continue
        seen.add(name)
        for moves, after in steps(position, draws):
            longer = length + len(moves)
            cost = distance(after) + longer
            heappush(queue, (cost, next(order), longer, after, (trail, moves)))
    if budget:
        budget.left -= len(seen)
    return line
