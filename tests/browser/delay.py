"""A loopback proxy that delays every byte, and can hold or cut what it carries."""

import asyncio
import contextlib


class DelayProxy:
    def __init__(self, port, round_trip_s=0.0):
        self.target, self.round_trip_s = port, round_trip_s
        self.flowing = asyncio.Event()
        self.flowing.set()
        self._links = set()
        self._refusing = False

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.http = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        await self.cut()

    async def cut(self):
        """Drop every connection, and whatever it was carrying."""
        links = list(self._links)
        for link in links:
            link.cancel()
        await asyncio.gather(*links, return_exceptions=True)

    @contextlib.asynccontextmanager
    async def stalled(self):
        """Carry nothing and say nothing, as a lost network does. What was sent is then lost."""
        self.flowing.clear()
        yield
        await self.cut()
        self.flowing.set()

    @contextlib.asynccontextmanager
    async def down(self):
        """Cut every connection, and refuse new ones."""
        self._refusing = True
        await self.cut()
        yield
        self._refusing = False

    async def _link(self, near_reader, near_writer):
        if self._refusing:
            return near_writer.close()
        self._links.add(link := asyncio.current_task())
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(near_writer):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            with contextlib.closing(far_writer):
                await asyncio.gather(
                    self._carry(near_reader, far_writer), self._carry(far_reader, near_writer)
                )
        return self._links.discard(link)

    async def _carry(self, reader, writer):
        now, chunks = asyncio.get_running_loop().time, asyncio.Queue()

        async def take():
            chunk = True
            while chunk:
                chunk = await reader.read(65536)
                chunks.put_nowait((now() + self.round_trip_s / 2, chunk))

        async def give():
            while True:
                due, chunk = await chunks.get()
                await asyncio.sleep(due - now())
                await self.flowing.wait()
                if not chunk:
                    return writer.write_eof()
                writer.write(chunk)

        await asyncio.gather(take(), give())
