"""A node's subscription to its own channel. A notification only says what to read again."""

import asyncio
from collections.abc import Callable

from pydantic_core import from_json

from .batcher import log_script_failure
from .endpoint import Endpoint
from .link import FAULTS, RECONNECT_S, TIMEOUT_S


class Notifications:
    def __init__(self, endpoint: Endpoint, node: str) -> None:
        self.up = asyncio.Event()
        #: Rises with each new subscription: whatever was sent before it is lost.
        self.gaps = 0
        self._endpoint = endpoint
        self._channel = f"sd:node:{node}"
        self._handlers: dict[str, list[Callable[..., None]]] = {"failed": [log_script_failure]}

    def add_handler(self, kind: str, handler: Callable[..., None]) -> None:
        self._handlers.setdefault(kind, []).append(handler)

    async def run(self) -> None:
        while True:
            try:
                await self._listen()
            except FAULTS:
                self.up.clear()
                await asyncio.sleep(RECONNECT_S)

    async def _listen(self) -> None:
        loop = asyncio.get_running_loop()
        # Each heartbeat of the node sends a `beat`, so a silence means a dead connection.
        async with asyncio.timeout(TIMEOUT_S) as silence:
            connection = await self._endpoint.connect()
            try:
                await connection.send_command("SUBSCRIBE", self._channel)
                await connection.read_response()
                self.gaps += 1
                self.up.set()
                while True:
                    *_, payload = await connection.read_response()
                    for kind, *subject in from_json(payload):
                        if kind == "beat":
                            silence.reschedule(loop.time() + TIMEOUT_S)
                        for handler in self._handlers.get(kind, ()):
                            handler(*subject)
            finally:
                await connection.disconnect(nowait=True)
