"""Best-first search in Klondike. Every move costs one, which keeps the lines short."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from ..board import Board
from ..trail import Trail, line_of
from .position import Position, key, position_of, steps

LOOKS = 600

FACE_DOWN_COST = 24
TALON_COST = 8
NOT_HOME_COST = 6


def solve(board: Board, draws: int) -> list[str] | None:
    start = position_of(board.view(), board._face_down, board._stock[::-1])
    return search(start, draws, distance_to_win, LOOKS)


def distance_to_win(position: Position) -> int:
    return (
        FACE_DOWN_COST * sum(position.hidden)
        + TALON_COST * len(position.talon)
        + NOT_HOME_COST * (52 - sum(position.home))
    )


def search(
    start: Position, draws: int, distance: Callable[[Position], int], looks: int
) -> list[str] | None:
    """The moves to a `distance` of 0, if the `looks` most promising positions lead there."""
    order = count(0, -1)
    queue: list[tuple[int, int, int, Position, Trail]] = [(0, next(order), 0, start, None)]
    seen: set[object] = set()
    while queue and len(seen) < looks:
        _, _, length, position, trail = heappop(queue)
        if not distance(position):
            return line_of(trail)
        if (name := key(position, draws)) in seen:
            continue
        seen.add(name)
        for moves, after in steps(position, draws):
            longer = length + len(moves)
            cost = distance(after) + longer
            heappush(queue, (cost, next(order), longer, after, (trail, moves)))
    return None
