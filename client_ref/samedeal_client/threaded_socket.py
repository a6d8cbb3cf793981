"""A websocket that answers pings even while its owner's event loop is busy.

A strategy may think for minutes without an `await`, and a server drops a client that is silent.
So all sockets live on one thread of their own, and the program's code stays on the program's.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from threading import Thread

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed


@cache
def _network_loop(process_id: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a fork leaves the thread behind."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="samedeal-network", daemon=True).start()
    return loop


class ThreadedSocket:
    """The public methods are for the owner's loop, and the private ones run on the network's."""

    def __init__(self, connect: Callable[[], Awaitable[ClientConnection]]) -> None:
        self._owner = asyncio.get_running_loop()
        self._network = _network_loop(os.getpid())
        self._socket: ClientConnection | None = None
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        # An empty frame says that the socket is open. The last item is why it ended.
        self._inbox: asyncio.Queue[bytes | Exception] = asyncio.Queue()
        self._arrived: list[bytes | Exception] = []
        self._life = asyncio.run_coroutine_threadsafe(self._live(connect), self._network)

    @property
    def close_code(self) -> int | None:
        return self._socket.close_code if self._socket else None

    async def opened(self) -> None:
        """Wait for the handshake, and raise what `connect` raised."""
        try:
            await self.receive()
        except asyncio.CancelledError:
            self.abort()
            raise

    async def receive(self) -> bytes:
        """The next frame. After the last it raises `ConnectionClosed`."""
        frame = await self._inbox.get()
        if isinstance(frame, Exception):
            raise frame
        return frame

    def send(self, text: bytes) -> None:
        self._network.call_soon_threadsafe(self._outbox.put_nowait, text)

    def close(self) -> None:
        """Start to close in good order."""
        assert self._socket
        asyncio.run_coroutine_threadsafe(self._socket.close(), self._network)

    def abort(self) -> None:
        self._life.cancel()
        self._inbox.put_nowait(ConnectionClosed(None, None))

    async def _live(self, connect: Callable[[], Awaitable[ClientConnection]]) -> None:
        try:
            socket = self._socket = await connect()
            writer = asyncio.create_task(self._write(socket))
            try:
                self._pass_on(b"")
                while True:
                    self._pass_on(await socket.recv(decode=False))
            finally:
                writer.cancel()
                socket.transport.abort()
        except Exception as error:
            self._pass_on(error)

    async def _write(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                await socket.send(await self._outbox.get(), text=True)

    def _pass_on(self, item: bytes | Exception) -> None:
        """Frames that came together are handed over together, which wakes the owner once."""
        if not self._arrived:
            self._network.call_soon(self._hand_over)
        self._arrived.append(item)

    def _hand_over(self) -> None:
        arrived, self._arrived = self._arrived, []

        def put_all() -> None:
            for item in arrived:
                self._inbox.put_nowait(item)

        try:
            self._owner.call_soon_threadsafe(put_all)
        except RuntimeError:
            # The owner's loop was closed with the socket still open.
            self._life.cancel()
