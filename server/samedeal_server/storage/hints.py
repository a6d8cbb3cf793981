"""A node's subscription to its own channel, and the knowledge of when it missed something."""

import asyncio
from collections.abc import Callable
from typing import Any

from pydantic_core import from_json

from .endpoint import Endpoint
from .link import FAULTS, RECONNECT_S, TIMEOUT_S


class Hints:
    def __init__(self, endpoint: Endpoint, node: str) -> None:
        self.up = asyncio.Event()
        # Rises with each new subscription: whatever was sent before it is lost.
        self.gaps = 0
        self._endpoint = endpoint
        self._channel = f"sd:node:{node}"

    async def run(self, hear: Callable[[list[Any]], None]) -> None:
        while True:
            try:
                await self._listen(hear)
            except FAULTS:
                self.up.clear()
                await asyncio.sleep(RECONNECT_S)

    async def _listen(self, hear: Callable[[list[Any]], None]) -> None:
        loop = asyncio.get_running_loop()
        # Each heartbeat of the node sends a hint, so a silence means a dead connection.
        async with asyncio.timeout(TIMEOUT_S) as silence:
            connection = await self._endpoint.connect()
            try:
                await connection.send_command("SUBSCRIBE", self._channel)
                await connection.read_response()
                self.gaps += 1
                self.up.set()
                while True:
                    *_, payload = await connection.read_response()
                    for hint in from_json(payload):
                        if hint[0] == "beat":
                            silence.reschedule(loop.time() + TIMEOUT_S)
                        else:
                            hear(hint)
            finally:
                await connection.disconnect(nowait=True)
