"""A winning line for Bobby, by a beam search that knows the whole deck.

Each pass has a queue for every size of the stock, and only the best few positions of each queue
are followed.
"""

from heapq import heapify, heappop, heappush
from itertools import count
from typing import TypeAlias

from ..board import Board
from ..deck import DECK
from ..search import Budget
from .position import ONE, plays, ranks, relief, spell, tally_of

WIDTH = 32

# The steps so far, newest first: a move, or a play's shift and target.
_Trail: TypeAlias = "tuple[_Trail, str | tuple[int, str]] | None"
# Cost, a tie-break, the stock and the waste (tops last), f1, f2, the tally and the trail.
_Node: TypeAlias = tuple[int, int, bytes, bytes, bytes, bytes, int, _Trail]


def solve(board: Board, effort: int, budget: Budget) -> list[str] | None:
    trail = _search(board, WIDTH * effort, budget)
    moves: list[str] = []
    while trail:
        trail, step = trail
        moves[:0] = [step] if isinstance(step, str) else spell(*step)
    return moves or None


def _search(board: Board, widest: int, budget: Budget) -> _Trail:
    order = count()
    stock = ranks(board._stock)
    waste, f1, f2 = (ranks(board.piles[pile]) for pile in ("w", "f1", "f2"))
    starts: list[_Node] = [(0, next(order), stock, waste, f1, f2, tally_of(stock + waste), None)]
    for _ in range(board.redeals + 1):
        queues: list[list[_Node]] = [[] for _ in DECK]
        for node in starts:
            queues[len(node[2])].append(node)
        starts = []
        for size in reversed(range(len(queues))):
            queue = queues[size]
            if not queue:
                continue
            heapify(queue)
            width = budget.allow(widest)
            seen: set[tuple[bytes, bytes, bytes, bytes]] = set()
            while queue and len(seen) < width:
                cost, _, stock, waste, f1, f2, tally, trail = heappop(queue)
                if not tally:
                    budget.left -= len(seen)
                    return trail
                top1, top2 = f1[-1:], f2[-1:]
                key = (stock, waste, top1, top2) if top1 < top2 else (stock, waste, top2, top1)
                if key in seen:
                    continue
                seen.add(key)
                if stock:
                    drawn = (stock[:-1], waste + stock[-1:], f1, f2, tally, (trail, "draw"))
                    queues[size - 1].append((cost, next(order), *drawn))
                else:
                    turned = (waste[::-1], b"", f1, f2, tally, (trail, "redeal"))
                    starts.append((cost, next(order), *turned))
                if not waste:
                    continue
                rank = waste[-1]
                for shift, target, new_f1, new_f2 in plays(rank, f1, f2):
                    played = (new_f1, new_f2, tally - ONE[rank], (trail, (shift, target)))
                    new_cost = cost - relief(tally, rank)
                    heappush(queue, (new_cost, next(order), stock, waste[:-1], *played))
            budget.left -= len(seen)
    return None
