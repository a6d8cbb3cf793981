"""A node's one line to Redis: everything waiting goes in one round trip, then the next.

One connection and one reader mean that replies come in the order of execution, that no reply can
reach the wrong caller, and that one fsync serves a whole batch. Each client has at most one request
here at a time, so the backlog is bounded by the connections.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import structlog
from pydantic_core import from_json, to_json
from redis import exceptions
from redis.asyncio.connection import AbstractConnection

from samedeal_server import metrics
from samedeal_server.errors import StartupError

from .endpoint import Endpoint
from .lua import SCRIPTS

FORMAT = 1
TIMEOUT_S = 4.0
RECONNECT_S = 0.1
# Small enough that moves never wait long behind a crowd of hellos.
_MOST_CALLS = 100
_MOST_MOVES = 1000

FAULTS = (exceptions.RedisError, OSError, TimeoutError)

# One move, from `Slot.entry`.
Append = list[object]
# True: stored. False: turned away. None: unknown.
Stored = Callable[[bool | None], None]

log = structlog.get_logger()


class Unavailable(Exception):
    """Redis didn't answer, so what was asked may or may not have happened."""


class Refused(Exception):
    """A script turned the request away and changed nothing."""

    def __init__(self, reason: str, **facts: Any) -> None:
        super().__init__(reason)
        self.reason = reason
        self.facts = facts


@dataclass(slots=True)
class _Call:
    script: str
    args: bytes
    reply: "asyncio.Future[bytes]"


class Link:
    def __init__(self, endpoint: Endpoint, node: str) -> None:
        self.up = False
        # Rises whenever a request or its answer may have been lost.
        self.faults = 0
        self._endpoint = endpoint
        self._node = node
        self._connection: AbstractConnection | None = None
        self._calls: deque[_Call] = deque()
        self._shared: dict[tuple[str, bytes], asyncio.Future[bytes]] = {}
        self._moves: list[Append] = []
        self._stored: list[Stored] = []
        self._work = asyncio.Event()
        self._moved = False
        # The Redis process that last had work from here, and its id for that connection.
        self._process: str | None = None
        self._client: int | None = None

    async def open(self) -> None:
        try:
            while not self.up:
                try:
                    await self._connect()
                except exceptions.BusyLoadingError:
                    await asyncio.sleep(RECONNECT_S)
        except exceptions.AuthenticationError:
            raise StartupError(f"Redis at {self._endpoint.name} refused the password.") from None
        except FAULTS as error:
            cause = " ".join(str(error).split()) or f"no answer in {TIMEOUT_S:g} s"
            raise StartupError(f"Can't use Redis at {self._endpoint.name}: {cause}") from None

    async def close(self) -> None:
        self.up = False
        await self._disconnect()
        self._fail([], [])

    async def follow_primary(self) -> None:
        """Leave a primary that Sentinel has replaced, since what it still accepts will be lost."""
        with suppress(*FAULTS):
            if (connection := self._connection) and await self._endpoint.replaced(connection):
                self._moved = connection is self._connection

    def append(self, move: Append, stored: Stored) -> None:
        if not self.up:
            asyncio.get_running_loop().call_soon(stored, None)
            return
        self._moves.append(move)
        self._stored.append(stored)
        self._work.set()

    async def call(
        self, script: str, args: dict[str, Any], *, urgent: bool = False, share: bool = False
    ) -> bytes:
        """Run a script for its JSON reply. With `share`, join an equal call that is yet to go."""
        if not self.up:
            raise Unavailable
        key = script, to_json(_without_none(args))
        reply = self._shared.get(key) if share else None
        if reply is None:
            reply = asyncio.get_running_loop().create_future()
            (self._calls.appendleft if urgent else self._calls.append)(_Call(*key, reply))
            self._work.set()
        if not share:
            return await reply
        if key not in self._shared:
            self._shared[key] = reply
            # If every caller leaves, asyncio would log a refusal as an error that nobody saw.
            reply.add_done_callback(asyncio.Future.exception)
        return await asyncio.shield(reply)

    async def run(self) -> None:
        while True:
            if not (self._moves or self._calls):
                self._work.clear()
                await self._work.wait()
            moves, stored = self._moves[:_MOST_MOVES], self._stored[:_MOST_MOVES]
            del self._moves[:_MOST_MOVES], self._stored[:_MOST_MOVES]
            calls = [self._calls.popleft() for _ in range(min(len(self._calls), _MOST_CALLS))]
            self._shared.clear()
            try:
                replies, retried = await self._exchange(moves, calls)
            except FAULTS as error:
                await self._ride_out(error, stored, calls)
                continue
            if moves:
                self._acknowledge(replies.pop(0), stored)
            for call, reply in zip(calls, replies, strict=True):
                self._answer(call, reply, retried)

    async def _exchange(self, moves: list[Append], calls: list[_Call]) -> tuple[list[Any], bool]:
        commands = [("EVALSHA", SCRIPTS[call.script].sha, 0, call.args) for call in calls]
        if moves:
            batch = to_json({"node": self._node, "moves": moves})
            commands.insert(0, ("EVALSHA", SCRIPTS["append"].sha, 0, batch))
        try:
            if self._moved:
                raise exceptions.ConnectionError("another Redis is the primary now")
            return await self._round_trip(commands), False
        except exceptions.RedisError:
            # Every script is safe to repeat, so a broken connection costs nobody an error.
            self._count_fault()
            await self._connect()
            return await self._round_trip(commands), True

    async def _round_trip(self, commands: list[Any]) -> list[Any]:
        connection = self._connection
        assert connection is not None
        replies = []
        async with asyncio.timeout(TIMEOUT_S):
            await connection.send_packed_command(connection.pack_commands(commands), False)
            for _ in commands:
                try:
                    replies.append(await connection.read_response())
                except exceptions.ResponseError as error:
                    # An error inside one script is that caller's alone; any other is Redis's.
                    if "user_script" not in str(error):
                        raise
                    replies.append(error)
        return replies

    def _acknowledge(self, reply: Any, stored: list[Stored]) -> None:
        verdicts: list[bool | None] = [True] * len(stored)
        if isinstance(reply, Exception):
            self._script_failed("append", reply)
            verdicts = [None] * len(stored)
        elif reply != b"{}":
            for position in from_json(reply):
                verdicts[position] = False
        metrics.MOVES.inc(verdicts.count(True))
        _tell(stored, verdicts)

    def _answer(self, call: _Call, reply: Any, retried: bool) -> None:
        if call.reply.done():
            return
        if isinstance(reply, Exception):
            self._script_failed(call.script, reply)
            call.reply.set_exception(Unavailable())
        elif b'"refused":' in reply and "refused" in (facts := from_json(reply)):
            # The first try may be the very reason that the second was turned away.
            refusal = Unavailable() if retried else Refused(facts.pop("refused"), **facts)
            call.reply.set_exception(refusal)
        else:
            call.reply.set_result(reply)

    def _script_failed(self, script: str, error: Exception) -> None:
        metrics.REDIS_ERRORS.inc()
        log.error("script_failed", script=script, error=str(error))

    def _count_fault(self) -> None:
        self.faults += 1
        metrics.REDIS_ERRORS.inc()

    def _fail(self, stored: list[Stored], calls: list[_Call]) -> None:
        stored, calls = stored + self._stored, [*calls, *self._calls]
        self._moves, self._stored = [], []
        self._calls.clear()
        self._shared.clear()
        for call in calls:
            if not call.reply.done():
                call.reply.set_exception(Unavailable())
        _tell(stored, [None] * len(stored))

    async def _ride_out(self, error: Exception, stored: list[Stored], calls: list[_Call]) -> None:
        """Fail what waits, so that nothing piles up while Redis is away, and wait for it."""
        self.up = False
        self._count_fault()
        log.warning("redis_lost", redis=self._endpoint.name, error=str(error) or "timed out")
        self._fail(stored, calls)
        while not self.up:
            await asyncio.sleep(RECONNECT_S)
            try:
                await self._connect()
            except FAULTS:
                metrics.REDIS_ERRORS.inc()
        log.info("redis_back", redis=self._endpoint.name)

    async def _connect(self) -> None:
        await self._disconnect()
        self._moved = False
        async with asyncio.timeout(TIMEOUT_S):
            self._connection = await self._endpoint.connect()
        (info,) = await self._round_trip([("INFO", "server")])
        version = _field(info, b"redis_version:")
        if int(version.partition(".")[0]) < 7:
            raise StartupError(f"Redis at {self._endpoint.name} is {version}; 7.0 is the oldest.")
        *_, opened = await self._round_trip(
            [("SCRIPT", "LOAD", script.source) for script in SCRIPTS.values()]
            + [("EVALSHA", SCRIPTS["open"].sha, 0, to_json({"format": str(FORMAT)}))]
        )
        if isinstance(opened, Exception):
            raise opened
        if (found := from_json(opened)["format"]) != str(FORMAT):
            raise StartupError(
                f"The store has format {found}, and this server reads format {FORMAT}: "
                "upgrade Samedeal."
            )
        await self._take_over(_field(info, b"run_id:"))
        self.up = True

    async def _take_over(self, process: str) -> None:
        """Settle up for the connection before this one."""
        if self._process not in (None, process):
            await self._round_trip([("EVALSHA", SCRIPTS["read_now"].sha, 0, b'{"restarted":true}')])
            self._client = None
        self._process = process
        # A request that was given up may be on its way still, and must not land after a `sync`.
        # Where these commands are forbidden, a late move is still fenced by its seq and connection.
        with suppress(exceptions.ResponseError):
            if self._client is not None:
                await self._round_trip([("CLIENT", "KILL", "ID", self._client)])
            (self._client,) = await self._round_trip([("CLIENT", "ID")])

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.disconnect(nowait=True)


def _field(info: bytes, name: bytes) -> str:
    return info.partition(name)[2].partition(b"\r\n")[0].decode()


def _tell(stored: list[Stored], verdicts: list[bool | None]) -> None:
    for callback, verdict in zip(stored, verdicts, strict=True):
        try:
            callback(verdict)
        except Exception:
            log.exception("acknowledgement_failed")


def _without_none(value: Any) -> Any:
    """In Lua a JSON null is true, and an absent field is the nil that scripts test for."""
    if isinstance(value, dict):
        return {name: _without_none(item) for name, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list) else value
