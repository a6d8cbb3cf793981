"""Keeping the cycle collector's pauses short.

Python collects when allocations outnumber frees. On a steady node they balance, so the young
generation swells for seconds and then takes 30 ms to walk, and a full pass over 10,000 players
takes 250 ms. Here the young are walked on a timer, and the old only when the heap is larger than
the connections explain. That is seldom, because sessions and seats leave no cycle behind them.

Walking the young is a sixth of a crowded node's work. So while it finds next to nothing, most turns
are skipped, and their objects count as old.
"""

import asyncio
import gc
import itertools
import sys
from collections.abc import Callable

_YOUNG_S = 0.1
_TURNS_TO_A_SAMPLE, _TURNS_TO_A_WEIGHING = 10, 100
_LITTLE_GARBAGE = 20
# A racing player holds about a third of this.
_BLOCKS_A_CONNECTION = 300


async def collect_little_and_often(connections: Callable[[], int]) -> None:
    def unexplained() -> int:
        return sys.getallocatedblocks() - _BLOCKS_A_CONNECTION * connections()

    gc.freeze()
    gc.disable()
    try:
        usual, garbage = unexplained(), 0
        for turn in itertools.count(1):
            await asyncio.sleep(_YOUNG_S)
            if garbage > _LITTLE_GARBAGE or turn % _TURNS_TO_A_SAMPLE == 0:
                garbage = gc.collect(1)
            if turn % _TURNS_TO_A_WEIGHING == 0 and unexplained() > 2 * usual:
                gc.unfreeze()
                gc.collect()
                usual = max(usual, unexplained())
            gc.freeze()
    finally:
        gc.enable()
