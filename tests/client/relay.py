"""A proxy between a client and a real server, which spoils the frames that a test names."""

import asyncio
import json
from collections import Counter
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from tests.rig.wire import check_frame


class Relay:
    def __init__(self, server):
        self.server = server
        #: The frames that reached the server, counted by type.
        self.requests = Counter()
        self.connections = 0
        self.delay_s = 0
        self._open = asyncio.Event()
        self._open.set()
        #: Cleared to hold every frame back, as a line does that has failed without closing.
        self.flowing = asyncio.Event()
        self.flowing.set()
        #: A type of frame that waits, with those behind it, for as long as it is named here.
        self.held_back = None
        self._faults = []
        self._lines = set()
        self._from_server = []

    async def start(self):
        self._listener = await serve(
            self._serve, "127.0.0.1", 0, process_request=self._admit, max_size=None
        )
        self.address = f"127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def close(self):
        self.flowing.set()
        self.held_back = None
        self.cut()
        self._listener.close()
        await self._listener.wait_closed()
        for frame in self._from_server:
            check_frame(frame)

    def cut_at(self, kind):
        """Lose the next frame of this type, going either way, and the connection with it."""
        self._faults.append((kind, "cut"))

    def unavailable_at(self, kind):
        """Answer `unavailable` in place of the next request, or the next answer, of this type."""
        self._faults.append((kind, "unavailable"))

    def cut(self):
        for line in self._lines:
            line.transport.abort()

    def block(self):
        self._open.clear()
        self.cut()

    def unblock(self):
        self._open.set()

    @property
    def spent(self):
        return not self._faults

    def _admit(self, client, request):
        return None if self._open.is_set() else client.respond(503, "blocked")

    async def _serve(self, client):
        self.connections += 1
        with suppress(OSError):
            async with connect(self.server.ws, proxy=None, max_size=None) as server:
                self._lines |= {client, server}
                if not self._open.is_set():
                    self.cut()
                await asyncio.gather(
                    self._carry(client, server, client), self._carry(server, client, client)
                )
                self._lines -= {client, server}

    async def _carry(self, source, target, client):
        with suppress(ConnectionClosed):
            async for text in source:
                await self.flowing.wait()
                frame = json.loads(text)
                while frame["type"] == self.held_back:
                    await asyncio.sleep(0.01)
                if source is not client:
                    self._from_server.append(frame)
                fault = next((f for f in self._faults if f[0] == frame["type"]), None)
                if fault is None:
                    if source is client:
                        self.requests[frame["type"]] += 1
                        await asyncio.sleep(self.delay_s)
                    await target.send(text)
                    continue
                self._faults.remove(fault)
                if fault[1] == "cut":
                    source.transport.abort()
                    break
                error = {"type": "error", "code": "unavailable", "message": "Redis is away."}
                await client.send(json.dumps(error | {"ref": frame["ref"]}))
        if source.close_code in (None, 1006):
            target.transport.abort()
        else:
            await target.close(source.close_code)
