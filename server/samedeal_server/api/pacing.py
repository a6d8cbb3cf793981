"""Making a client wait its turn, so that none takes more than its share of this node.

The buckets belong to the player and to the address, so connecting again doesn't fill them. A
request is counted, and also charged for the CPU time that it takes, whichever feature answers it.
"""

import asyncio
import math
import types
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterable
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager
from time import monotonic, thread_time
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from samedeal_server.rates import Bucket, Rate

T = TypeVar("T")


class Limits(NamedTuple):
    moves: Rate
    pings: Rate
    requests: Rate
    hellos: Rate
    #: Of the node's CPU.
    seconds: Rate


PLAYER = Limits(Rate(60, 30), Rate(60, 30), Rate(60, 30), Rate(20, 1), Rate(0.5, 0.05))
ADDRESS = Limits(
    Rate(10_000, 1000), Rate(5000, 1000), Rate(30_000, 1000), Rate(3000, 20), Rate(20, 0.2)
)
#: For all of an address's connections that have shown no token, together.
STRANGERS = ADDRESS._replace(seconds=Rate(5, 0.05))
#: For an address's HTTP requests. The browser client is about a hundred files.
PAGES = ADDRESS._replace(seconds=Rate(30, 0.1))
#: For all that an address asks, while people at other addresses are playing. A burst then leaves
#: most of the node to them.
BESIDE_OTHERS = ADDRESS._replace(seconds=Rate(1, 0.25))

# Requests that use up a deal or search count as several.
COSTLY = 5
# What each is charged besides, for the time in the socket and in Redis that isn't measured.
_UNMEASURED_S = 0.0003
# A refused move costs a read of its race.
_REFUSED_MOVES = 4
# An address's costly requests begin this many at a time. One that is still waiting for something
# after this long, such as a deal, lets the next begin.
AT_ONCE, _TURN_S = 4, 0.25
_FORGET_CHECK_S = 10
# Who has moved this lately is playing.
_PLAYING_S = 10


class Share:
    """The buckets of one player or address."""

    __slots__ = ("__weakref__", "_queue", "_turns", *Limits._fields)

    moves: Bucket
    pings: Bucket
    requests: Bucket
    hellos: Bucket
    seconds: Bucket

    def __init__(self, limits: Limits) -> None:
        self.moves, self.pings, self.requests, self.hellos, self.seconds = map(Bucket, limits)
        self._queue: asyncio.Lock | None = None
        self._turns: asyncio.Semaphore | None = None

    def charge(self, seconds: float) -> None:
        self.seconds.take(monotonic(), seconds)

    async def wait_for_time(self, requests: int = 1) -> None:
        """What a request will cost isn't known yet, so those that must wait go one at a time."""
        if self.seconds.wait_s(monotonic(), 0) > 0 or (self._queue and self._queue.locked()):
            self._queue = self._queue or asyncio.Lock()
            async with self._queue:
                while (wait_s := self.seconds.wait_s(monotonic(), 0)) > 0:
                    await asyncio.sleep(wait_s + 0.001)
        self.charge(requests * _UNMEASURED_S)

    @asynccontextmanager
    async def turn(self, paying: Iterable["Share"]) -> AsyncIterator[None]:
        """Hundreds of requests that came together would all begin before any had been charged."""
        self._turns = self._turns or asyncio.Semaphore(AT_ONCE)
        await self._turns.acquire()
        with ExitStack() as held:
            held.callback(self._turns.release)
            for share in paying:
                await share.wait_for_time()
            held.callback(asyncio.get_running_loop().call_later(_TURN_S, held.close).cancel)
            yield

    def is_rested(self) -> bool:
        now = monotonic()
        return all(getattr(self, name).is_full(now) for name in Limits._fields)


class Shares:
    """A node's shares. Each lasts for as long as it is in use, and then until it is rested."""

    def __init__(self) -> None:
        self._by_name: WeakValueDictionary[str, Share] = WeakValueDictionary()
        self._resting: set[Share] = set()
        #: The address of the latest move, and when that was.
        self.mover, self.moved_at = "", -math.inf
        #: When the latest move from any other address was.
        self.other_moved_at = -math.inf

    def beside_others(self, address: str) -> list[Share]:
        """The further share that holds an address while others are playing, or none."""
        moved_at = self.other_moved_at if address == self.mover else self.moved_at
        if monotonic() - moved_at > _PLAYING_S:
            return []
        share = self.get(f"beside {address}", BESIDE_OTHERS)
        self.release(share)
        return [share]

    def get(self, name: str, limits: Limits) -> Share:
        if not (share := self._by_name.get(name)):
            share = self._by_name[name] = Share(limits)
        return share

    def release(self, share: Share) -> None:
        if not self._resting:
            asyncio.get_running_loop().call_later(_FORGET_CHECK_S, self._forget_rested)
        self._resting.add(share)

    def _forget_rested(self) -> None:
        resting, self._resting = self._resting, set()
        for share in resting:
            if not share.is_rested():
                self.release(share)


class Pace:
    """One connection's shares: its address's, and its player's once it has shown who that is."""

    __slots__ = ("_address", "_name", "_own", "_player", "_shares")

    def __init__(self, shares: Shares, address: str) -> None:
        self._shares = shares
        self._name = address
        self._address = shares.get(f"address {address}", ADDRESS)
        self._own = shares.get(f"strangers {address}", STRANGERS)
        self._player: str | None = None

    def follow(self, player: str) -> None:
        if player != self._player:
            self._shares.release(self._own)
            self._player, self._own = player, self._shares.get(f"player {player}", PLAYER)

    def close(self) -> None:
        self._shares.release(self._own)
        self._shares.release(self._address)

    def move_wait_s(self) -> float:
        """Moves wait only for moves, so nothing that a club reads can slow its play."""
        now, shares = monotonic(), self._shares
        if shares.mover != self._name:
            shares.mover, shares.other_moved_at = self._name, shares.moved_at
        shares.moved_at = now
        return max(self._own.moves.take(now), self._address.moves.take(now))

    def count_refused_move(self) -> None:
        self._address.moves.take(monotonic(), _REFUSED_MOVES)

    def ping_wait_s(self) -> float:
        now = monotonic()
        return max(self._own.pings.take(now), self._address.pings.take(now))

    async def wait_to_resume(self, token: str) -> None:
        """For a `hello` with a token, which waits only for others of its kind."""
        now, holder = monotonic(), self._shares.get(f"token {hash(token)}", PLAYER)
        self._shares.release(holder)
        if (wait_s := max(holder.hellos.take(now), self._address.hellos.take(now))) > 0:
            await asyncio.sleep(wait_s)

    async def wait_to_ask(self, costly: bool) -> None:
        cost = COSTLY if costly else 1
        for share in self._paying():
            if (wait_s := share.requests.take(monotonic(), cost)) > 0:
                await asyncio.sleep(wait_s)
            await share.wait_for_time(cost)

    def turn(self) -> AbstractAsyncContextManager[None]:
        """Strangers have turns of their own, so that players never wait for their smaller share."""
        return (self._address if self._player else self._own).turn(self._paying())

    def charge(self, seconds: float) -> None:
        for share in self._paying():
            share.charge(seconds)

    def _paying(self) -> list[Share]:
        return [self._own, self._address, *self._shares.beside_others(self._name)]

    def charge_address(self, seconds: float) -> None:
        """For what the connection didn't ask for, but another at its address may have caused."""
        self._address.charge(seconds)


@types.coroutine
def metered(work: Awaitable[T], charge: Callable[[float], None]) -> Generator[Any, Any, T]:
    """Await `work`, and charge for the CPU time of each stretch that it runs."""
    steps = work.__await__()
    error: BaseException | None = None
    while True:
        began = thread_time()
        try:
            awaited = steps.throw(error) if error else steps.send(None)
        except StopIteration as done:
            result: T = done.value
            return result
        finally:
            error = None
            charge(thread_time() - began)
        try:
            yield awaited
        except BaseException as thrown:
            error = thrown
