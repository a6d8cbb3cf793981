"""A node's one connection to Redis for scripts: opening it, and a round trip on it."""

import asyncio
from contextlib import suppress
from typing import Any

import structlog
from pydantic_core import from_json, to_json
from redis import exceptions
from redis.asyncio.connection import AbstractConnection

from samedeal_server.errors import StartupError

from . import scripts, upgrade
from .endpoint import Endpoint

TIMEOUT_S = 4.0
RECONNECT_S = 0.1
FAULTS = (exceptions.RedisError, OSError, TimeoutError)

WHEN_FULL = (
    "Redis is full, so nobody can play: raise its maxmemory, give the nodes an archive, "
    "or run samedeal-admin forget-races."
)

Command = tuple[bytes | str | int, ...]

log = structlog.get_logger()


class Link:
    def __init__(self, endpoint: Endpoint, node: str) -> None:
        self.name = endpoint.name
        self._endpoint = endpoint
        self._node = node
        self._connection: AbstractConnection | None = None
        self._primary_changed = False
        #: Whether Redis refuses ordinary writes for lack of memory.
        self.is_full = False
        #: The Redis process that last had work from here, and its id for that connection.
        self.redis_process: str | None = None
        self._client: int | None = None

    def command(self, function: str, args: bytes) -> Command:
        script = scripts.script_for(function, for_operator=not self._node)
        return "EVALSHA", script.sha, 0, function, args, self._node

    async def round_trip(self, commands: list[Command]) -> list[Any]:
        """A reply for each command. For a script that failed it is the error, as a value."""
        if self._primary_changed:
            raise exceptions.ConnectionError("another Redis is the primary now")
        connection = self._connection
        assert connection is not None
        replies = []
        async with asyncio.timeout(TIMEOUT_S):
            await connection.send_packed_command(connection.pack_commands(commands), False)
            for command in commands:
                try:
                    replies.append(await connection.read_response())
                    if self.is_full and command[1] == scripts.WRITING.sha:
                        log.info("redis_has_room", redis=self.name)
                        self.is_full = False
                except exceptions.OutOfMemoryError as error:
                    if not self.is_full:
                        log.warning("redis_full", redis=self.name, advice=WHEN_FULL)
                        self.is_full = True
                    replies.append(error)
                except exceptions.ResponseError as error:
                    # An error inside one script is that caller's alone; any other is Redis's.
                    if "user_script" not in str(error):
                        raise
                    replies.append(error)
        return replies

    async def connect(self) -> None:
        await self.close()
        self._primary_changed = False
        async with asyncio.timeout(TIMEOUT_S):
            self._connection = await self._endpoint.connect()
        (info,) = await self.round_trip([("INFO", "server")])
        version = info_field(info, b"redis_version:")
        if int(version.partition(".")[0]) < 7:
            raise StartupError(f"Redis at {self.name} is {version}; 7.0 is the oldest.")
        if (mode := info_field(info, b"_mode:")) not in ("", "standalone"):
            raise StartupError(
                f"Redis at {self.name} is in {mode} mode, and Samedeal needs one "
                "ordinary primary: see Redis URLs in docs/operators/deploy.md."
            )
        await self._load_scripts()
        await upgrade.open_store(self._call, self._flush_scripts)
        await self._replace_former_connection(info_field(info, b"run_id:"))

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.disconnect(nowait=True)

    async def check_primary(self) -> None:
        """Leave a primary that Sentinel has replaced, since what it still accepts will be lost."""
        with suppress(*FAULTS):
            if (connection := self._connection) and await self._endpoint.replaced(connection):
                self._primary_changed = connection is self._connection

    async def _call(self, function: str, args: dict[str, Any]) -> Any:
        try:
            (reply,) = await self.round_trip([self.command(function, to_json(args))])
        except exceptions.NoScriptError:
            # Another node that is upgrading the store has just flushed them.
            await self._load_scripts()
            return await self._call(function, args)
        if isinstance(reply, Exception):
            raise exceptions.ResponseError(scripts.with_file_names(str(reply)))
        return from_json(reply)

    async def _load_scripts(self) -> None:
        kinds = scripts.WRITING, scripts.READING, scripts.WRITING_WHEN_FULL
        await self.round_trip([("SCRIPT", "LOAD", script.source) for script in kinds])

    async def _flush_scripts(self) -> None:
        """Make every other node connect again before it can run a script, if Redis allows that."""
        with suppress(exceptions.ResponseError):
            await self.round_trip([("SCRIPT", "FLUSH")])
        await self._load_scripts()

    async def _replace_former_connection(self, process: str) -> None:
        """Count a restart of Redis as an outage, and end this node's former connection to it."""
        if self.redis_process not in (None, process):
            await self._call("storage.clock.count_restart", {})
            self._client = None
        self.redis_process = process
        # A request that was given up may be on its way still, and must not land after a `sync`.
        # Where these commands are forbidden, a late move is still fenced by its seq and connection.
        with suppress(exceptions.ResponseError):
            if self._client is not None:
                await self.round_trip([("CLIENT", "KILL", "ID", self._client)])
            (self._client,) = await self.round_trip([("CLIENT", "ID")])


def info_field(info: bytes, name: bytes) -> str:
    return info.partition(name)[2].partition(b"\r\n")[0].decode()
