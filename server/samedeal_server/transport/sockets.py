"""The front of a node: it accepts connections, counts them against the caps, and sweeps them."""

import asyncio
import contextlib
import resource
import socket
import sys
from collections import Counter, OrderedDict
from collections.abc import Callable
from http import HTTPStatus

import structlog
from websockets.frames import CloseCode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from samedeal_server.api.http.site import Site, path_of, sentence
from samedeal_server.app.settings import Settings
from samedeal_server.transport.acceptor import Acceptor
from samedeal_server.transport.addresses import Addresses
from samedeal_server.transport.flaky import FlakyLine
from samedeal_server.transport.handshake import Handshake
from samedeal_server.transport.peer import Listener, Peer
from samedeal_server.transport.websocket import QUIET, SEND_BACKLOG_BYTES, WebSocket

__all__ = ["Front"]

MAX_CONNECTIONS_PER_ADDRESS = 500
MAX_HANDSHAKES_PER_ADDRESS = 500
# Room for 5,000 players who reconnect at once.
MAX_HANDSHAKES = 8192
# Files kept from websockets: half for HTTP, so that /healthz answers, and half for the node.
SPARE_FILES = 256
DRAIN_S = 2.0

# Each connection gets a tick a second. A tenth of them at a time keeps the pause short.
TICK_S = 1.0
SLICES = 10

_RETRY = {"Retry-After": "5"}

log = structlog.get_logger()


class Front:
    """Serves HTTP from `site`, and gives each websocket at /ws to `connect`."""

    def __init__(self, settings: Settings, site: Site, connect: Callable[[Peer], Listener]) -> None:
        self._site = site
        self._connect: Callable[[WebSocket], Listener] = (
            (lambda peer: FlakyLine(peer, connect)) if settings.flaky else connect
        )
        self._addresses = Addresses(settings.trusted_proxies)
        self._capped = not settings.no_rate_limits
        self._files = _open_files_limit()
        self._capacity = min(settings.max_connections, self._files - SPARE_FILES)
        self._was_full = False
        # With no extensions or subprotocols to agree, one of these can judge every upgrade.
        self._upgrades = ServerProtocol(state=State.OPEN, logger=QUIET)
        self._handshakes: OrderedDict[Handshake, str | None] = OrderedDict()
        self._handshakes_from: dict[str, dict[Handshake, None]] = {}
        self._slices: list[set[WebSocket]] = [set() for _ in range(SLICES)]
        self._slice_of: dict[WebSocket, set[WebSocket]] = {}
        self._websockets_from: Counter[str] = Counter()
        self._opened = 0
        self._acceptor: Acceptor | None = None
        self._sweeper: asyncio.Task[None] | None = None

    @property
    def connections(self) -> int:
        """How many websockets are open."""
        return len(self._slice_of)

    async def start(self, sock: socket.socket) -> None:
        """Serve on a bound socket, which other workers may share."""
        # Accepted sockets inherit both. The second keeps what a client hasn't read in our
        # buffer, where it is seen and bounded, and not in the kernel's.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            with contextlib.suppress(OSError):
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, SEND_BACKLOG_BYTES)
        self._acceptor = Acceptor(sock, lambda: Handshake(self))
        self._sweeper = asyncio.create_task(self._sweep())

    async def drain(self) -> None:
        """Stop accepting and close everything. Every listener has been told when this returns."""
        if self._acceptor is not None:
            await self._acceptor.close()
        if self._sweeper is not None:
            self._sweeper.cancel()
        for handshake in list(self._handshakes):
            handshake.finish()
        for websocket in list(self._slice_of):
            websocket.close(CloseCode.SERVICE_RESTART, "This node is shutting down; reconnect.")
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._emptied(), DRAIN_S)
        for handshake in list(self._handshakes):
            handshake.transport.abort()
        for websocket in list(self._slice_of):
            websocket.abort()
        await self._emptied()

    def arrived(self, handshake: Handshake) -> None:
        # At a cap the oldest goes, not the newest: idle sockets then can't lock anyone out.
        address = self._handshakes[handshake] = self._addresses.direct(handshake.remote)
        if address is not None and self._capped:
            same = self._handshakes_from.setdefault(address, {})
            same[handshake] = None
            if len(same) > MAX_HANDSHAKES_PER_ADDRESS:
                next(iter(same)).turn_away(_too_many(MAX_HANDSHAKES_PER_ADDRESS, "requests"))
        room = min(MAX_HANDSHAKES, self._files - SPARE_FILES // 2 - self.connections)
        if len(self._handshakes) > room:
            next(iter(self._handshakes)).turn_away(_full())

    def left(self, handshake: Handshake) -> None:
        address = self._handshakes.pop(handshake, None)
        if address is not None and self._capped:
            same = self._handshakes_from[address]
            del same[handshake]
            if not same:
                del self._handshakes_from[address]

    def answer(self, handshake: Handshake, request: Request, early: bytes) -> Response | None:
        if path_of(request) != "/ws":
            return self._site.answer(request)
        if "Upgrade" not in request.headers:
            return sentence(
                HTTPStatus.UPGRADE_REQUIRED,
                "This is Samedeal's websocket. Open it with a websocket client, or play at /.",
                {"Upgrade": "websocket"},
            )
        address = self._handshakes[handshake] or self._addresses.forwarded(
            handshake.remote, request.headers.get_all("X-Forwarded-For")
        )
        response = self._refusal(address) or self._upgrades.accept(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            return response
        self.left(handshake)
        handshake.transport.write(response.serialize())
        websocket = WebSocket(handshake.transport, address, self._lost)
        self._opened += 1
        members = self._slice_of[websocket] = self._slices[self._opened % SLICES]
        members.add(websocket)
        self._websockets_from[address] += 1
        websocket.start(self._connect, early)
        return None

    def _refusal(self, address: str) -> Response | None:
        if self.connections >= self._capacity:
            if not self._was_full:
                self._was_full = True
                log.warning("full: refusing websockets", held=self._capacity, files=self._files)
            return _full()
        if self._capped and self._websockets_from[address] >= MAX_CONNECTIONS_PER_ADDRESS:
            return _too_many(MAX_CONNECTIONS_PER_ADDRESS, "connections")
        return None

    def _lost(self, websocket: WebSocket) -> None:
        self._slice_of.pop(websocket).remove(websocket)
        self._websockets_from[websocket.address] -= 1
        if not self._websockets_from[websocket.address]:
            del self._websockets_from[websocket.address]
        if self.connections < self._capacity * 0.9:
            self._was_full = False

    async def _sweep(self) -> None:
        while True:
            for members in self._slices:
                await asyncio.sleep(TICK_S / SLICES)
                for websocket in list(members):
                    websocket.tick()
            for handshake in list(self._handshakes):
                handshake.tick()

    async def _emptied(self) -> None:
        while self._slice_of or self._handshakes:
            await asyncio.sleep(0.01)


def _full() -> Response:
    return sentence(HTTPStatus.SERVICE_UNAVAILABLE, "This node is full. Try again soon.", _RETRY)


def _too_many(limit: int, what: str) -> Response:
    text = f"Your address already has {limit} {what} open, which is the limit."
    return sentence(HTTPStatus.TOO_MANY_REQUESTS, text, _RETRY)


def _open_files_limit() -> int:
    soft, _hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if soft == resource.RLIM_INFINITY else soft
