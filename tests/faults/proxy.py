"""A loopback TCP proxy that cuts, delays and holds up what passes through it."""

import asyncio
import random
import socket
import struct
from contextlib import contextmanager, suppress


class Trap:
    """Holds one connection at the first request that contains `marker`, or at its reply."""

    def __init__(self, marker, at_reply):
        self.marker = marker
        self.at_reply = at_reply
        self._sprung = asyncio.Event()
        self._released = asyncio.Event()

    async def sprung(self):
        await asyncio.wait_for(self._sprung.wait(), 30)

    def release(self):
        self._released.set()

    async def hold(self):
        self._sprung.set()
        await self._released.wait()


class _Passage:
    def __init__(self, writer):
        self.writers = [writer]
        self.flowing = asyncio.Event()
        self.flowing.set()
        self.reply_trap = None


class Proxy:
    """`target()` gives the loopback port to pass connections to, or None to turn them away."""

    def __init__(self, target, seed=0):
        self.port = None
        self._target = target
        self._rng = random.Random(seed)
        self._passages = {}
        self._delay_s = 0
        self._trap = None
        self._server = None

    async def start(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def close(self):
        self._server.close()
        self.cut()
        for task in self._passages.values():
            task.cancel()
        await asyncio.gather(*self._passages.values())

    def cut(self, reset=True):
        """End every connection, with a TCP reset or an orderly close. What was held is lost."""
        for passage in self._passages:
            for writer in passage.writers:
                if reset and not writer.is_closing():
                    at_once = struct.pack("ii", 1, 0)
                    sock = writer.get_extra_info("socket")
                    sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
                writer.transport.abort()

    @contextmanager
    def delayed(self, longest_s):
        self._delay_s = longest_s
        try:
            yield
        finally:
            self._delay_s = 0

    @contextmanager
    def stalled(self):
        """The open connections go silent, and then deliver late, even if their sender has left."""
        held = list(self._passages)
        for passage in held:
            passage.flowing.clear()
        try:
            yield
        finally:
            for passage in held:
                passage.flowing.set()

    def trap(self, marker, at_reply=False):
        self._trap = Trap(marker.encode(), at_reply)
        return self._trap

    async def _serve(self, reader, writer):
        passage = _Passage(writer)
        self._passages[passage] = asyncio.current_task()
        try:
            with suppress(OSError, asyncio.CancelledError):
                if port := self._target():
                    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                    passage.writers.append(far_writer)
                    await asyncio.gather(
                        self._pump(passage, reader, far_writer, self._check_request),
                        self._pump(passage, far_reader, writer, self._check_reply),
                    )
        finally:
            for each in passage.writers:
                each.close()
            del self._passages[passage]

    async def _pump(self, passage, reader, writer, check):
        with suppress(OSError):
            while data := await reader.read(2**16):
                await check(passage, data)
                if self._delay_s:
                    await asyncio.sleep(self._rng.uniform(0, self._delay_s))
                await passage.flowing.wait()
                if not writer.is_closing():
                    writer.write(data)
        await passage.flowing.wait()
        writer.close()

    async def _check_request(self, passage, data):
        if self._trap and self._trap.marker in data:
            trap, self._trap = self._trap, None
            if trap.at_reply:
                passage.reply_trap = trap
            else:
                await trap.hold()

    async def _check_reply(self, passage, _data):
        if trap := passage.reply_trap:
            passage.reply_trap = None
            await trap.hold()
