"""A connection that outlives its sockets: failing over, backing off and asking again."""

import asyncio
import logging
import random
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar
from weakref import WeakSet

from samedeal_protocol.messages import CloseCode, Message

from .address import Address
from .connection import Connection, Dropped, NoServer
from .errors import (
    BadToken,
    Banned,
    Disconnected,
    RateLimited,
    Replaced,
    SamedealError,
    Unavailable,
    Unreachable,
)
from .events import Event, EventStream, Reconnected, Reconnecting

FIRST_PAUSE_S = 0.25
LONGEST_PAUSE_S = 3.0
#: How long a node may say `unavailable` before another is tried, or a first connection given up.
UNAVAILABLE_FOR_S = 10.0
#: How long a wait goes on before the server is asked again, in case it has lost track.
RECHECK_S = 10.0

M = TypeVar("M", bound=Message)

log = logging.getLogger("samedeal_client")
# A generator of its own: programs that seed the shared one would all reconnect at the same instant.
_random = random.Random()


class Backoff:
    """Random pauses between tries, which grow until `patience_s` has passed."""

    def __init__(self, patience_s: float | None) -> None:
        self._patience_s = patience_s
        self._since: float | None = None
        self._longest_s = FIRST_PAUSE_S

    def check_patience(self, giving_up: SamedealError) -> None:
        self._since = self._since or time.monotonic()
        if self._patience_s is not None and time.monotonic() - self._since >= self._patience_s:
            raise giving_up from None

    async def pause(self, giving_up: SamedealError) -> None:
        self.check_patience(giving_up)
        await asyncio.sleep(_random.uniform(0, self._longest_s))
        self._longest_s = min(self._longest_s * 2, LONGEST_PAUSE_S)


class Link:
    """Keeps one connection open, and wakes the callers of `until` whenever state may have changed.

    `greet` runs on each new connection before anything else may use it.
    """

    def __init__(
        self,
        addresses: Sequence[Address],
        patience_s: float | None,
        greet: Callable[[Connection], Awaitable[None]],
        receive: Callable[[Message], None],
    ) -> None:
        self.patience_s = patience_s
        self._addresses = deque(addresses)
        self._greet = greet
        self._receive = receive
        self._connection: Connection | None = None
        self._reconnector: asyncio.Task[None] | None = None
        self._failure: SamedealError | None = None
        self._waiters: set[asyncio.Future[None]] = set()
        self._streams: WeakSet[EventStream] = WeakSet()

    @property
    def address(self) -> Address:
        return self._addresses[0]

    @property
    def connection(self) -> Connection | None:
        """The connection, if there is one that is greeted and still open."""
        return self._connection if self._connection and not self._connection.ended else None

    async def open(self) -> None:
        if self._reconnector is None:
            self._connection = await self._connect(Backoff(UNAVAILABLE_FOR_S), first=True)
            self._reconnector = asyncio.create_task(self._stay_connected(self._connection))

    async def close(self) -> None:
        self._fail(Disconnected("The client is closed."), quietly=True)
        if self._reconnector:
            self._reconnector.cancel()
            await asyncio.wait([self._reconnector])
        if self._connection:
            await self._connection.close()

    def events(self) -> EventStream:
        stream = EventStream()
        self._streams.add(stream)
        if self._failure:
            stream.end(self._failure)
        return stream

    def changed(self) -> None:
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    async def until(self, holds: Callable[[], object], timeout_s: float | None = None) -> bool:
        """Wait for something to hold, and say whether it did in time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                while not holds():
                    if self._failure:
                        raise self._failure.with_traceback(None)
                    waiter = asyncio.get_running_loop().create_future()
                    self._waiters.add(waiter)
                    try:
                        await waiter
                    finally:
                        self._waiters.discard(waiter)
        return bool(holds())

    async def ready(self) -> Connection:
        if self._reconnector is None and not self._failure:
            raise Disconnected("The client isn't connected: await it, or use `async with`.")
        await self.until(lambda: self.connection and not self._failure)
        assert self._connection
        return self._connection

    async def ask(self, request: Message, answer_type: type[M], *, slow: bool = False) -> M:
        """Ask until there is an answer. The request must be safe to repeat.

        A `slow` one is waited for as long as its connection lasts.
        """
        backoff = Backoff(self.patience_s)
        while True:
            connection = await self.ready()
            try:
                asked = connection.send(request)
                if slow:
                    await asked
                answer = await connection.answer(asked)
            except (Dropped, Unavailable) as failure:
                await self.recover(connection, failure, backoff)
                continue
            if not isinstance(answer, answer_type):
                raise SamedealError(f"The server answered `{request.type}` with `{answer.type}`.")
            return answer

    async def recover(
        self, connection: Connection, failure: Dropped | Unavailable, backoff: Backoff
    ) -> None:
        """Wait until a request that went unanswered is worth another try."""
        if isinstance(failure, Dropped):
            # Reconnecting pauses by itself, so there is no second pause here.
            backoff.check_patience(Unreachable(f"{connection.address} keeps dropping: {failure}."))
            return
        since = connection.unavailable_since
        if since and time.monotonic() - since > UNAVAILABLE_FOR_S:
            connection.abort("the server is unavailable")
        await backoff.pause(failure)

    async def _stay_connected(self, connection: Connection) -> None:
        try:
            while True:
                await connection.wait_closed()
                _raise_if_shut_out(connection)
                log.info("Reconnecting to %s: %s", connection.address, connection.ended)
                self._publish(Reconnecting(str(connection.ended)))
                self._addresses.rotate(-1)
                backoff = Backoff(self.patience_s)
                await backoff.pause(Unreachable(f"Lost {connection.address}: {connection.ended}."))
                connection = self._connection = await self._connect(backoff)
                self._publish(Reconnected(str(connection.address)))
        except SamedealError as error:
            self._fail(error)
        except Exception as error:
            log.exception("The client failed")
            self._fail(Disconnected(f"The client failed: {error!r}"))

    async def _connect(self, backoff: Backoff, *, first: bool = False) -> Connection:
        while True:
            failures: dict[Address, Exception] = {}
            for _ in range(len(self._addresses)):
                try:
                    return await self._greeted(self.address)
                except (Dropped, Unavailable, RateLimited) as failure:
                    if first and isinstance(failure, RateLimited):
                        raise
                    log.info("Can't connect to %s: %s", self.address, failure)
                    failures[self.address] = failure
                    self._addresses.rotate(-1)
            causes = (f"{address}: {str(why).rstrip('.')}" for address, why in failures.items())
            unreachable = Unreachable(f"Can't reach {'; '.join(causes)}.")
            if first and all(isinstance(why, NoServer) for why in failures.values()):
                raise unreachable
            await backoff.pause(unreachable)

    async def _greeted(self, address: Address) -> Connection:
        connection = await Connection.open(address, self._apply)
        try:
            await self._greet(connection)
        except BaseException:
            connection.abort("the greeting failed")
            _raise_if_shut_out(connection)
            raise
        return connection

    def _apply(self, message: Message) -> None:
        self._receive(message)
        self._publish(message)

    def _publish(self, event: Event) -> None:
        for stream in self._streams:
            stream.put(event)
        self.changed()

    def _fail(self, error: SamedealError, *, quietly: bool = False) -> None:
        if self._failure is None:
            self._failure = error
            for stream in self._streams:
                stream.end(None if quietly else error)
            self.changed()


def _raise_if_shut_out(connection: Connection) -> None:
    if connection.close_code == CloseCode.REPLACED:
        raise Replaced("This player has connected from somewhere else.")
    if connection.close_code == CloseCode.SIGNED_OUT:
        raise BadToken("This device has been signed out.")
    if connection.close_code == CloseCode.BANNED:
        raise Banned("This player is banned from the server.")
