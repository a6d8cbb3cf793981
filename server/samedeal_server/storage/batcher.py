"""A node's calls to Redis: all that are waiting go in one round trip, and then the next.

One connection and one reader mean that replies come in the order of execution, that no reply can
reach the wrong caller, and that one fsync serves a whole batch. Each client has at most one request
here at a time, so the backlog is bounded by the connections.
"""

import asyncio
from collections import deque
from typing import Any

import structlog
from pydantic_core import to_json
from redis import exceptions

from samedeal_server import metrics
from samedeal_server.errors import StartupError, StoreUnavailable

from .calls import Batch, Call, CombinedCall, Reads
from .gathering import Gathering
from .link import FAULTS, RECONNECT_S, TIMEOUT_S, Link
from .scripts import may_share_a_script, with_file_names

# Small enough that moves never wait long behind a crowd of hellos.
_MOST_CALLS = 100
_MOST_ITEMS = 1000

log = structlog.get_logger()


class Batcher:
    def __init__(self, link: Link) -> None:
        self.up = False
        #: Rises whenever a request or its answer may have been lost.
        self.faults = 0
        self._link = link
        self._loop = asyncio.get_running_loop()
        self._calls: deque[Call] = deque()
        self._combined: deque[CombinedCall] = deque()
        self._work = asyncio.Event()
        self._gathering = Gathering()

    async def open(self) -> None:
        try:
            while not self.up:
                try:
                    await self._connect()
                except exceptions.BusyLoadingError:
                    await asyncio.sleep(RECONNECT_S)
        except exceptions.AuthenticationError:
            raise StartupError(f"Redis at {self._link.name} refused the password.") from None
        except FAULTS as error:
            cause = " ".join(str(error).split()) or f"no answer in {TIMEOUT_S:g} s"
            raise StartupError(f"Can't use Redis at {self._link.name}: {cause}") from None

    async def close(self) -> None:
        self.up = False
        await self._link.close()
        self._fail_waiting()

    async def call(self, function: str, args: dict[str, Any], *, urgent: bool = False) -> bytes:
        """A script's JSON reply. An urgent call goes ahead of those that are waiting."""
        if not self.up:
            raise StoreUnavailable
        sent = to_json(_without_none(args))
        call = Call(function, sent, self._loop.create_future(), may_share_a_script(function))
        (self._calls.appendleft if urgent else self._calls.append)(call)
        self._work.set()
        return await call.reply

    def combine(self, function: str, sender: str, item: object) -> "asyncio.Future[Any]":
        """Add an item to the next call of this function, which goes ahead of all single calls."""
        if not self.up:
            raise StoreUnavailable
        self._gathering.senders.add(sender)
        last = self._combined[-1] if self._combined else None
        if last is None or last.function != function or len(last.items) == _MOST_ITEMS:
            self._combined.append(last := CombinedCall(function))
            self._work.set()
        last.items.append(item)
        last.answers.append(answer := self._loop.create_future())
        return answer

    async def run(self) -> None:
        while True:
            if not (self._combined or self._calls):
                self._work.clear()
                await self._work.wait()
                continue
            batch = self._next_batch()
            try:
                replies, retried = await self._send(batch)
            except FAULTS as error:
                await self._wait_for_redis(error, batch)
                continue
            for call, reply in zip(batch, replies, strict=True):
                try:
                    if isinstance(reply, Exception):
                        raise reply
                    call.answer(reply, retried)
                except exceptions.OutOfMemoryError:
                    # Redis is full. It refused the whole script, and reads go on.
                    self._count_fault()
                    call.fail()
                except Exception as error:
                    # The script failed, or its reply has the wrong shape. Only its caller fails.
                    log_script_failure(call.function, str(error))
                    call.fail()
            is_behind = len(self._combined) > 1 or len(self._calls) >= _MOST_CALLS
            if (pause_s := self._gathering.pause_s()) and not is_behind:
                await asyncio.sleep(pause_s)

    def _next_batch(self) -> Batch:
        batch: Batch = [self._combined.popleft()] if self._combined else []
        calls = [self._calls.popleft() for _ in range(min(len(self._calls), _MOST_CALLS))]
        if len(reads := [call for call in calls if call.may_share]) < 2:
            return [*batch, *calls]
        batch += [call for call in calls if not call.may_share]
        return [*batch, Reads(reads, try_again=self._calls.appendleft)]

    async def _send(self, batch: Batch) -> tuple[list[Any], bool]:
        """The replies, and whether they are those of a second try."""
        commands = [self._link.command(call.function, call.args) for call in batch]
        try:
            return await self._link.round_trip(commands), False
        except exceptions.RedisError:
            # Every script is safe to repeat, so a broken connection costs nobody an error.
            self._count_fault()
            await self._connect()
            return await self._link.round_trip(commands), True

    async def _connect(self) -> None:
        await self._link.connect()
        self.up = True

    async def _wait_for_redis(self, error: Exception, batch: Batch) -> None:
        """Fail what waits, so that nothing piles up while Redis is away, and connect again."""
        self.up = False
        self._count_fault()
        log.warning("redis_lost", redis=self._link.name, error=str(error) or "timed out")
        for call in batch:
            call.fail()
        self._fail_waiting()
        while not self.up:
            await asyncio.sleep(RECONNECT_S)
            try:
                await self._connect()
            except FAULTS:
                metrics.REDIS_ERRORS.inc()
        log.info("redis_back", redis=self._link.name)

    def _fail_waiting(self) -> None:
        while self._combined or self._calls:
            for call in self._next_batch():
                call.fail()

    def _count_fault(self) -> None:
        self.faults += 1
        metrics.REDIS_ERRORS.inc()


def log_script_failure(script: str, error: str) -> None:
    metrics.REDIS_ERRORS.inc()
    log.error("script_failed", script=script, error=with_file_names(error))


def _without_none(value: Any) -> Any:
    """In Lua a JSON null is true, and an absent field is the nil that scripts test for."""
    if isinstance(value, dict):
        return {name: _without_none(item) for name, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list) else value
