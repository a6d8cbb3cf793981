"""Taking new connections off the listening socket."""

import asyncio
import socket
from collections.abc import Callable

import structlog

__all__ = ["Acceptor"]

# uvloop's own server takes one connection a turn of the loop. A busy node's turns are long, and
# players who reconnect together would wait a minute.
ACCEPTS_A_TURN = 32
# Room for 5,000 waiting connections. The kernel lowers it to its own limit.
BACKLOG = 8192
RETRY_S = 1.0

log = structlog.get_logger()


class Acceptor:
    """Gives each new connection to a protocol. It owns the socket, which workers may share."""

    def __init__(self, sock: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> None:
        self._sock = sock
        self._protocol = protocol
        self._loop = asyncio.get_running_loop()
        self._opening: set[asyncio.Task[None]] = set()
        self._closed = False
        sock.setblocking(False)
        sock.listen(BACKLOG)
        self._watch()

    async def close(self) -> None:
        """When this returns, every accepted connection has reached its protocol."""
        if not self._closed:
            self._closed = True
            self._loop.remove_reader(self._sock.fileno())
            self._sock.close()
        await asyncio.gather(*self._opening)

    def _watch(self) -> None:
        if not self._closed:
            self._loop.add_reader(self._sock.fileno(), self._accept)

    def _accept(self) -> None:
        for _ in range(ACCEPTS_A_TURN):
            try:
                connection, _address = self._sock.accept()
            except (BlockingIOError, ConnectionError):
                return
            except OSError as error:
                # Out of files or memory. The socket stays readable, so watching it would spin.
                log.warning("can't accept connections", cause=error.strerror)
                self._loop.remove_reader(self._sock.fileno())
                self._loop.call_later(RETRY_S, self._watch)
                return
            task = self._loop.create_task(self._open(connection))
            self._opening.add(task)
            task.add_done_callback(self._opening.discard)

    async def _open(self, connection: socket.socket) -> None:
        try:
            await self._loop.connect_accepted_socket(self._protocol, connection)
        except OSError:
            connection.close()
