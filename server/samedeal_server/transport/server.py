"""A node's port: HTTP goes to an ASGI application, and each websocket at /ws to a session."""

import asyncio
import contextlib
import socket
from collections.abc import Callable, Iterable
from email.utils import formatdate
from functools import partial
from http import HTTPStatus
from typing import cast

import uvicorn
from starlette.types import ASGIApp
from uvicorn.server import ServerState
from websockets.frames import CloseCode
from websockets.http11 import Request

from samedeal_server.transport import frames, origins
from samedeal_server.transport.acceptor import Acceptor
from samedeal_server.transport.addresses import Addresses
from samedeal_server.transport.caps import OpenHttpConnections, OpenWebSockets
from samedeal_server.transport.flaky import FlakyConnection
from samedeal_server.transport.handshake import Handshake
from samedeal_server.transport.http_connection import KEEP_ALIVE_S, HttpConnection, refusal
from samedeal_server.transport.peer import Peer, Receiver
from samedeal_server.transport.websocket import SEND_BACKLOG_BYTES, WebSocket

__all__ = ["Server"]

DRAIN_S = 2.0
TICK_S = 1.0


class Server:
    """`connect` makes the session of each new websocket. The keywords are the node's flags."""

    def __init__(
        self,
        app: ASGIApp,
        connect: Callable[[Peer], Receiver],
        *,
        max_connections: int,
        trusted_proxies: str = "",
        allowed_origins: str = "",
        cap_addresses: bool = True,
        flaky: bool = False,
    ) -> None:
        self._connect = connect
        self._flaky = flaky
        self._addresses = Addresses(trusted_proxies)
        self._websockets = OpenWebSockets(max_connections, cap_addresses)
        self._http = OpenHttpConnections(self._websockets, cap_addresses)
        # With no extensions or subprotocols to agree, one protocol can judge every handshake.
        self._handshakes = frames.open_protocol(origins.allowed_origins(allowed_origins))
        self._config = uvicorn.Config(
            app,
            http="httptools",
            ws=cast("type[asyncio.Protocol]", partial(Handshake, self._upgrade)),
            lifespan="off",
            proxy_headers=False,
            timeout_keep_alive=KEEP_ALIVE_S,
            log_config=None,
            # Its warnings are of bad requests, with which any client could fill the log.
            log_level="error",
            access_log=False,
        )
        self._config.load()
        self._state = ServerState()
        self._acceptor: Acceptor | None = None
        self._ticker: asyncio.Task[None] | None = None

    @property
    def connections(self) -> int:
        """How many websockets are open."""
        return len(self._websockets)

    async def start(self, sock: socket.socket) -> None:
        """Serve on a bound socket, which other workers may share."""
        # Accepted sockets inherit both. The second keeps what a client hasn't read in our
        # buffer, where it is seen and bounded, and not in the kernel's.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            with contextlib.suppress(OSError):
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, SEND_BACKLOG_BYTES)
        self._ticker = asyncio.create_task(self._tick_every_second())
        self._acceptor = Acceptor(
            sock, partial(HttpConnection, self._config, self._state, self._addresses, self._http)
        )

    async def drain(self) -> None:
        """Stop accepting and close everything. Every session has been told when this returns."""
        if self._acceptor is not None:
            await self._acceptor.close()
        if self._ticker is not None:
            self._ticker.cancel()
        for connection in self._http.all():
            connection.shutdown()
        for websocket in self._websockets.all():
            websocket.close(CloseCode.SERVICE_RESTART, "This node is shutting down; reconnect.")
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._all_closed(), DRAIN_S)
        for connection in self._http.all():
            connection.transport.abort()
        for websocket in self._websockets.all():
            websocket.abort()
        await self._all_closed()

    def _upgrade(self, connection: HttpConnection, request: Request) -> None:
        address = connection.client_address
        if request.path.partition("?")[0] == "/ws":
            response = self._websockets.refusal(address) or self._handshakes.accept(request)
        else:
            response = refusal(HTTPStatus.NOT_FOUND, "No websocket is here. It is at /ws.")
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            connection.refuse(response)
            return
        connection.transport.write(response.serialize())
        websocket = WebSocket(connection.transport, address, self._websockets)
        self._websockets.add(websocket)
        flaky = partial(FlakyConnection, connect=self._open_session)
        websocket.start(flaky if self._flaky else self._open_session, connection.hand_over())

    def _open_session(self, peer: Peer) -> Receiver:
        peer.measure_round_trip()
        return self._connect(peer)

    async def _tick_every_second(self) -> None:
        groups = self._websockets.groups
        while True:
            self._state.default_headers = [(b"date", formatdate(usegmt=True).encode())]
            self._websockets.extra_frames.clear()
            for group in groups:
                await asyncio.sleep(TICK_S / len(groups))
                _tick(group)
            _tick(self._http.all())

    async def _all_closed(self) -> None:
        while self._websockets or self._http:
            await asyncio.sleep(0.01)


def _tick(connections: Iterable[WebSocket | HttpConnection]) -> None:
    for connection in list(connections):
        connection.tick()
