"""Proved deals, solved ahead of need.

They are kept only in this node's memory and each is handed out once, so no restart or restored
backup can bring one back.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from samedeal_protocol.games import GAMES
from samedeal_protocol.messages import ErrorCode
from samedeal_server import metrics
from samedeal_server.refusals import Refusal
from samedeal_server.storage.link import Refused

from .solver import Deal, Solver

# A request holds up its connection, and clients take ten silent seconds for a dead server.
REQUEST_PATIENCE_S = 8.0


class Supply:
    def __init__(self, solver: Solver, target: int) -> None:
        self.stocked = asyncio.Event()
        self._solver = solver
        self._target = target
        self._deals: dict[str, asyncio.Queue[Deal]] = {game: asyncio.Queue() for game in GAMES}
        self._taken = asyncio.Event()

    async def run(self) -> None:
        while True:
            self._taken.clear()
            short = [game for game, deals in self._deals.items() if deals.qsize() < self._target]
            for game in short:
                self._put(game, await self._solver.deal(game))
            self.stocked.set()
            if not short:
                await self._taken.wait()

    @asynccontextmanager
    async def deal(self, game: str, patience_s: float | None = None) -> AsyncIterator[Deal]:
        """Take a deal. It goes back only if the store says that it wasn't used."""
        deals = self._deals[game]
        try:
            async with asyncio.timeout(patience_s):
                deal = await deals.get()
        except TimeoutError:
            message = "The server is still proving a deal for you: try again."
            raise Refusal(ErrorCode.UNAVAILABLE, message) from None
        metrics.DEAL_SUPPLY.labels(game).set(deals.qsize())
        self._taken.set()
        try:
            yield deal
        except Refused:
            if deals.qsize() <= self._target:
                self._put(game, deal)
            raise

    def _put(self, game: str, deal: Deal) -> None:
        self._deals[game].put_nowait(deal)
        metrics.DEAL_SUPPLY.labels(game).set(self._deals[game].qsize())
