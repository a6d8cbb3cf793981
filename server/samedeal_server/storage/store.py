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

from .batcher import Batcher
from .endpoint import Endpoint
from .link import Link
from .notifications import Notifications

M = TypeVar("M", bound=BaseModel)


class Store:
    def __init__(self, url: str, node: str) -> None:
        self.node = node
        self.endpoint = Endpoint(url)
        self.link = Link(self.endpoint, node)
        self.batcher = Batcher(self.link)
        self.notifications = Notifications(self.endpoint, node)
        self._clock_offset_ms = time.time() * 1000 - time.monotonic() * 1000

    async def close(self) -> None:
        await self.batcher.close()
        await self.endpoint.close()

    async def call(self, function: str, /, **args: Any) -> Any:
        """The function's reply, as plain values. An argument that is None is nil in Lua."""
        return from_json(await self.batcher.call(function, args))

    async def fetch(self, model: type[M], function: str, /, **args: Any) -> M:
        """The function's reply, as a model."""
        return model.model_validate_json(await self.batcher.call(function, args))

    async def fetch_shared(self, model: type[M], function: str, /, **args: Any) -> M:
        """Like `fetch`, for what many ask at once: equal calls in one batch are made once."""
        return model.model_validate_json(await self.batcher.call(function, args, share=True))

    async def scan(self, function: str, /, **args: Any) -> AsyncIterator[Any]:
        """Each reply of a function that takes a `cursor` of Redis's SCAN and returns the next."""
        cursor = None
        while cursor != "0":
            step = await self.call(function, cursor=cursor or "0", **args)
            cursor = step["cursor"]
            yield step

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
async def store_for_operator(url: str) -> AsyncIterator[Store]:
    """The store for a command, which is no node: it holds no lease and gets no notifications."""
    store = Store(url, node="")
    running = asyncio.create_task(store.batcher.run())
    try:
        await store.batcher.open()
        yield store
    finally:
        running.cancel()
        await asyncio.wait([running])
        await store.close()
