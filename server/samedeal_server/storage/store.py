"""The store as the features use it: by the names of their Lua functions. See scripts.py.

A call raises `Refusal` if its script turns it down, and `StoreUnavailable` if Redis doesn't answer.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import from_json

from samedeal_protocol.messages import ErrorCode
from samedeal_server.refusals import Refusal

from .archive.archive import READ_PATIENCE_S, Archive, Job
from .archive.location import Location
from .archive.shapes import ArchiveError, Mark
from .batcher import Batcher
from .cursors import steps
from .endpoint import Endpoint
from .link import Link
from .notifications import Notifications
from .scripts import is_reading

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


class Store:
    def __init__(self, url: str, node: str, archive: Location | None = None) -> None:
        self.url = url
        self.node = node
        self.archive = Archive(archive)
        self.endpoint = Endpoint(url)
        self.link = Link(self.endpoint, node)
        self.batcher = Batcher(self.link)
        self.notifications = Notifications(self.endpoint, node)
        self._clock_offset_ms = time.time() * 1000 - time.monotonic() * 1000

    async def close(self) -> None:
        await self.batcher.close()
        await self.endpoint.close()
        self.archive.close()

    async def call(self, function: str, /, **args: Any) -> Any:
        """The function's reply, as plain values. An argument that is None is nil in Lua."""
        return from_json(await self._reply(function, args))

    async def fetch(self, model: type[M], function: str, /, **args: Any) -> M:
        """The function's reply, as a model."""
        return model.model_validate_json(await self._reply(function, args))

    def scan(self, function: str, /, **args: Any) -> AsyncIterator[Any]:
        """Each reply of a function that takes a `cursor` of Redis's SCAN and returns the next."""
        return steps(lambda function, args: self.call(function, **args), function, args)

    async def read_archive(self, job: Job[T]) -> T | None:
        """None if the store has no archive. Refused as `unavailable` if that can't be read."""
        mark = await self.fetch(Mark, "storage.archive.read_mark")
        return await self._read_archive(mark, job) if mark.id else None

    async def _read_archive(self, mark: Mark, job: Job[T]) -> T:
        try:
            return await self.archive.run(mark, job, READ_PATIENCE_S if self.node else None)
        except ArchiveError as error:
            for_operator = f"Can't read the archive {mark.name}: {error}."
            for_player = "The archive of past races can't be reached just now: try again later."
            raise Refusal(
                ErrorCode.UNAVAILABLE, for_player if self.node else for_operator
            ) from None

    async def _reply(self, function: str, args: dict[str, Any]) -> bytes:
        """A script that misses a race is run again with the archive's copy: see lua/archive.lua."""
        try:
            return await self.batcher.call(function, args)
        except Refusal as refusal:
            if refusal.reason != "ask_archive":
                raise
            race, key = refusal.facts["race"], refusal.facts["key"]
            mark = Mark.model_validate(refusal.facts["mark"])
            fields = await self._read_archive(mark, lambda database: database.race(race))
            if fields is None:
                raise
        lender = (
            "storage.archive.read_with" if is_reading(function) else "storage.archive.call_with"
        )
        lent = {"script": function, "args": args, "race": race, "key": key, "fields": fields}
        return await self.batcher.call(lender, lent)

    def now(self) -> int:
        """Redis's clock as last read, carried forward. Only scripts decide what is late."""
        return int(time.monotonic() * 1000 + self._clock_offset_ms)

    async def exact_now(self) -> int:
        return int((await self.call("storage.clock.read_now"))["now"])

    def correct_clock(self, redis_now: int, asked: float) -> None:
        """Take in a reading of Redis's clock, which was asked for at `time.monotonic()` `asked`."""
        # Redis read its clock at some point of the round trip, so a slow one proves little.
        least, most = redis_now - time.monotonic() * 1000, redis_now - asked * 1000
        self._clock_offset_ms = min(max(self._clock_offset_ms, least), most)


@asynccontextmanager
async def store_for_operator(url: str, archive: Location | None = None) -> AsyncIterator[Store]:
    """The store for a command, which is no node: it holds no lease and gets no notifications."""
    store = Store(url, "", archive)
    running = asyncio.create_task(store.batcher.run())
    try:
        await store.batcher.open()
        yield store
    finally:
        running.cancel()
        await asyncio.wait([running])
        await store.close()
