"""Proved deals, solved ahead of need.

They are kept only in this node's memory and each is handed out once, so no restart or restored
backup can bring one back.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from samedeal_protocol.games import GAMES
from samedeal_protocol.messages import ErrorCode
from samedeal_server import metrics
from samedeal_server.refusals import Refusal

from .pool import JobFailed
from .solver import REQUEST_PATIENCE_S as REQUEST_PATIENCE_S
from .solver import Deal, Solver

# The games that are listed first get a full supply before anyone asks for them.
_MAIN_GAMES = 2
# A game is slow if its deals take more CPU than this, beyond an allowance for bad luck. It then
# keeps as many as the CPU for a full supply of quick deals would prove.
_QUICK_DEAL_S = 0.05
_BAD_LUCK_S = 0.3
_FEWEST_SLOW_DEALS = 4

_FAILURES_OF_A_PROBLEM = 3
_FIRST_PAUSE_S = 0.1
_LONGEST_PAUSE_S = 10.0


@dataclass
class _GameSupply:
    game: str
    deals: asyncio.Queue[Deal] = field(default_factory=asyncio.Queue)
    in_demand: bool = False
    waiting: int = 0
    proved: int = 0
    cpu_s: float = 0.0
    # Jobs that failed in a row. After each, the game pauses for twice as long.
    failures: int = 0
    pause_s: float = _FIRST_PAUSE_S
    paused: bool = False

    @property
    def deal_cpu_s(self) -> float:
        return self.cpu_s / max(self.proved, 1)

    @property
    def slow(self) -> bool:
        return self.cpu_s > self.proved * _QUICK_DEAL_S + _BAD_LUCK_S


class Supply:
    """Keeps up to `target` deals of each of `games`.

    Quick games and slow games are refilled side by side, and a game that someone is waiting for
    gets a further job at once. A game that nobody has asked for, unless it is a main game, keeps
    one deal, from `spare_after_s` after the start.
    """

    def __init__(
        self, solver: Solver, target: int, games: Iterable[str] = GAMES, spare_after_s: float = 60
    ) -> None:
        #: Set once each main game has a deal, or has turned out to be slow or failing.
        self.stocked = asyncio.Event()
        self._solver = solver
        self._target = target
        self._games = {game: _GameSupply(game) for game in games}
        self._main = list(self._games.values())[:_MAIN_GAMES]
        for supply in self._main:
            supply.in_demand = True
        self._spare_after_s = spare_after_s
        self._spare_deals = 0
        self._wakers: list[asyncio.Event] = []

    async def run(self) -> None:
        self._changed()
        async with asyncio.TaskGroup() as group:
            for slow in False, True:
                group.create_task(self._solve(partial(self._emptiest, slow=slow)))
            for supply in self._games.values():
                group.create_task(self._solve(partial(self._if_awaited, supply)))
            await asyncio.sleep(self._spare_after_s)
            self._spare_deals = 1
            self._changed()

    @asynccontextmanager
    async def deal(self, game: str, patience_s: float | None = None) -> AsyncIterator[Deal]:
        """Take a deal. It goes back only after a refusal, which means that it wasn't used."""
        if game not in self._games:
            raise Refusal(ErrorCode.UNAVAILABLE, "This server doesn't deal that game.")
        supply = self._games[game]
        supply.in_demand = True
        supply.waiting += 1
        self._changed()
        try:
            async with asyncio.timeout(patience_s):
                deal = await supply.deals.get()
        except TimeoutError:
            message = "The server is still proving a deal for you: try again."
            raise Refusal(ErrorCode.UNAVAILABLE, message) from None
        finally:
            supply.waiting -= 1
            self._changed()
        try:
            yield deal
        except Refusal:
            if supply.deals.qsize() <= self._target:
                supply.deals.put_nowait(deal)
                self._changed()
            raise

    def problems(self) -> list[str]:
        """Why this node can't deal, for /healthz. Empty if it can."""
        return [
            f"No deal of {supply.game} is ready, and the solver keeps failing."
            for supply in self._games.values()
            if supply.deals.empty() and supply.failures >= _FAILURES_OF_A_PROBLEM
        ]

    def _wanted(self, supply: _GameSupply) -> int:
        if not supply.in_demand:
            return self._spare_deals
        if not supply.slow:
            return self._target
        affordable = int(self._target * _QUICK_DEAL_S / supply.deal_cpu_s)
        return min(self._target, max(affordable, _FEWEST_SLOW_DEALS))

    def _emptiest(self, *, slow: bool) -> _GameSupply | None:
        short = (
            supply
            for supply in self._games.values()
            # A failing game may hang, and so counts as slow.
            if (supply.slow or supply.failures > 0) == slow and not supply.paused
            if supply.deals.qsize() < self._wanted(supply)
        )
        return min(short, key=lambda supply: supply.deals.qsize() - supply.waiting, default=None)

    @staticmethod
    def _if_awaited(supply: _GameSupply) -> _GameSupply | None:
        return supply if supply.waiting > supply.deals.qsize() and not supply.paused else None

    async def _solve(self, choose: Callable[[], _GameSupply | None]) -> None:
        """Try one seed after another, each for the game that `choose` then gives."""
        self._wakers.append(waker := asyncio.Event())
        while True:
            waker.clear()
            if supply := choose():
                await self._try_seed(supply)
                self._changed()
            else:
                await waker.wait()

    async def _try_seed(self, supply: _GameSupply) -> None:
        try:
            deal, cpu_s = await self._solver.try_seed(supply.game)
        except JobFailed:
            supply.failures += 1
            supply.paused = True
            asyncio.get_running_loop().call_later(supply.pause_s, self._resume, supply)
            supply.pause_s = min(2 * supply.pause_s, _LONGEST_PAUSE_S)
            return
        supply.failures, supply.pause_s = 0, _FIRST_PAUSE_S
        supply.cpu_s += cpu_s
        if deal:
            supply.proved += 1
            supply.deals.put_nowait(deal)

    def _resume(self, supply: _GameSupply) -> None:
        supply.paused = False
        self._changed()

    def _changed(self) -> None:
        for supply in self._games.values():
            metrics.DEAL_SUPPLY.labels(supply.game).set(supply.deals.qsize())
            metrics.DEALS_WANTED.labels(supply.game).set(self._wanted(supply))
        if all(supply.proved or supply.slow or supply.failures for supply in self._main):
            self.stocked.set()
        for waker in self._wakers:
            waker.set()
