"""A winning line for Blondes and Brunettes, by a beam search that knows the whole deck.

There is a queue for every size of the stock, and only the best few positions of each are followed.
"""

from heapq import heappop, heappush
from itertools import count
from typing import TypeAlias

from ..board import Board
from ..search import Budget
from .position import Hop, Position, codes, cost, draw, key, position_of, spell, steps

WIDTH = 4
# With the stock gone, everything that is left has to happen in the last queue.
LAST_WIDTH = 300

# The steps so far, newest first. A hop of None is a draw.
_Trail: TypeAlias = "tuple[_Trail, tuple[Hop | None, ...]] | None"
_Queue: TypeAlias = list[tuple[int, int, Position, _Trail]]


def solve(board: Board, effort: int, budget: Budget) -> list[str] | None:
    base = board.base
    assert base is not None
    start = position_of(board.piles, codes(board._stock, base), base)
    trail = _search(start, effort, budget)
    hops: list[Hop | None] = []
    while trail:
        trail, step = trail
        hops[:0] = step
    return spell(hops, board.piles, base) or None


def _search(start: Position, effort: int, budget: Budget) -> _Trail:
    # Of equal costs the newest goes first, to get across level ground quickly.
    order = count(0, -1)
    queues: list[_Queue] = [[] for _ in start.stock]
    queues.append([(cost(start), next(order), start, None)])
    for size in reversed(range(len(queues))):
        queue = queues[size]
        seen: set[object] = set()
        width = budget.allow(effort * (WIDTH if size else LAST_WIDTH))
        while queue and len(seen) < width:
            distance, _, position, trail = heappop(queue)
            if not distance and not size:
                budget.left -= len(seen)
                return trail
            if (name := key(position)) in seen:
                continue
            seen.add(name)
            for hops, after in steps(position):
                heappush(queues[len(after.stock)], (cost(after), next(order), after, (trail, hops)))
            if size:
                after = draw(position)
                heappush(queues[size - 1], (cost(after), next(order), after, (trail, (None,))))
        budget.left -= len(seen)
    return None
