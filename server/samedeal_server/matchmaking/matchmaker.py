"""Finds opponents, anywhere, for the players who wait on this node."""

import asyncio
import math
import time
from collections import OrderedDict
from contextlib import suppress

from samedeal_protocol.games import Game
from samedeal_server import metrics
from samedeal_server.connection import Connection
from samedeal_server.errors import StoreUnavailable
from samedeal_server.races.dealer import Dealer, make_plan
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from . import pairing
from .house import House
from .shapes import Neighbours, Ticket

_AGAIN_S = 0.5


class Matchmaker:
    """One game's. Each try costs the same however many wait, and the oldest due goes first."""

    def __init__(self, game: Game, store: Store, dealer: Dealer, house: House | None) -> None:
        self._game = game
        self._store = store
        self._dealer = dealer
        self._house = house
        # Each maps a player to when they are due, in that order.
        self._new: OrderedDict[Connection, float] = OrderedDict()
        self._tried: OrderedDict[Connection, float] = OrderedDict()
        self._joined = asyncio.Event()

    def __len__(self) -> int:
        return len(self._new) + len(self._tried)

    def add(self, connection: Connection) -> None:
        if connection not in self._tried:
            self._new.setdefault(connection, time.monotonic())
            self._joined.set()

    def discard(self, connection: Connection) -> None:
        self._new.pop(connection, None)
        self._tried.pop(connection, None)

    async def run(self) -> None:
        while True:
            connection = await self._next_due()
            try:
                waits = await self._try(connection)
            except (Refusal, StoreUnavailable):
                waits = True
            if waits and connection not in self._new:
                self._tried[connection] = time.monotonic() + _AGAIN_S

    async def _next_due(self) -> Connection:
        while True:
            self._joined.clear()
            waiting = min(self._new, self._tried, key=_first_due)
            wait_s = _first_due(waiting) - time.monotonic() if waiting else None
            if wait_s is not None and wait_s <= 0:
                return waiting.popitem(last=False)[0]
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._joined.wait()

    async def _try(self, connection: Connection) -> bool:
        """Returns whether the player still waits."""
        near = await self._store.fetch(
            Neighbours, "matchmaking.queue.read_neighbours", **connection.caller, game=self._game.id
        )
        if near.own is None:
            return False
        other = pairing.choose(near.own, near.others, near.now)
        if other is None:
            if self._house and near.of_bots:
                self._house.meet(self._game, near.own, near.now)
            return True
        await self._seat(near.own, other)
        for ticket in near.own, other:
            metrics.QUEUE_WAIT_SECONDS.observe(max(self._store.now() - ticket.since, 0) / 1000)
        return False

    async def _seat(self, *pair: Ticket) -> None:
        tickets = [ticket.text for ticket in sorted(pair, key=lambda ticket: ticket.since)]
        async with self._dealer.deal(self._game) as deal:
            plan = make_plan(self._game, "ranked", deal)
            await self._dealer.seat("matchmaking.queue.seat", plan, tickets=tickets)


def _first_due(waiting: OrderedDict[Connection, float]) -> float:
    return next(iter(waiting.values()), math.inf)
