"""Finds opponents, anywhere, for the players who wait on this node."""

import asyncio
import time
from collections import OrderedDict
from contextlib import suppress

from samedeal_protocol.games import Game
from samedeal_server import metrics
from samedeal_server.storage.link import Refused, Unavailable
from samedeal_server.storage.store import Caller, Store

from . import pairing
from .dealer import Dealer

_AGAIN_S = 0.5


class Matchmaker:
    """One game's. Each try costs the same however many wait, and the oldest due goes first."""

    def __init__(self, game: Game, store: Store, dealer: Dealer) -> None:
        self._game = game
        self._store = store
        self._dealer = dealer
        # Each maps a player to when they are due, in that order.
        self._new: OrderedDict[Caller, float] = OrderedDict()
        self._tried: OrderedDict[Caller, float] = OrderedDict()
        self._joined = asyncio.Event()

    def __len__(self) -> int:
        return len(self._new) + len(self._tried)

    def add(self, caller: Caller) -> None:
        if caller not in self._tried:
            self._new.setdefault(caller, time.monotonic())
            self._joined.set()

    def discard(self, caller: Caller) -> None:
        self._new.pop(caller, None)
        self._tried.pop(caller, None)

    async def run(self) -> None:
        while True:
            caller = await self._next_due()
            try:
                waits = await self._try(caller)
            except (Refused, Unavailable):
                waits = True
            if waits and caller not in self._new:
                self._tried[caller] = time.monotonic() + _AGAIN_S

    async def _next_due(self) -> Caller:
        while True:
            self._joined.clear()
            lines = [line for line in (self._new, self._tried) if line]
            line = min(lines, key=lambda line: next(iter(line.values())), default=None)
            wait_s = next(iter(line.values())) - time.monotonic() if line else None
            if line and wait_s is not None and wait_s <= 0:
                return line.popitem(last=False)[0]
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._joined.wait()

    async def _try(self, caller: Caller) -> bool:
        """Returns whether the player still waits."""
        near = await self._store.neighbours(caller, self._game.id)
        if near.own is None:
            return False
        other = pairing.choose(near.own, near.others, near.now)
        if other is None:
            return True
        await self._dealer.ranked(self._game, near.own, other)
        for ticket in near.own, other:
            metrics.QUEUE_WAIT_SECONDS.observe(max(self._store.now() - ticket.since, 0) / 1000)
        return False
