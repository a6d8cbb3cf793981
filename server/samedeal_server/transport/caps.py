"""The open connections of a node, counted against the caps on the node and on each address."""

import resource
import sys
from collections import Counter, OrderedDict
from http import HTTPStatus

import structlog
from websockets.http11 import Response

from samedeal_server.rates import AddressLimit, Rate
from samedeal_server.refusals import Refusal
from samedeal_server.transport.http_connection import HttpConnection, refusal
from samedeal_server.transport.websocket import WebSocket

__all__ = ["OpenHttpConnections", "OpenWebSockets"]

# A club of 500 has second tabs, sockets that are yet to time out, and six for HTTP to a browser.
MAX_WEBSOCKETS_PER_ADDRESS = 1000
MAX_HTTP_PER_ADDRESS = 3000
HANDSHAKES = Rate(3000, 20)
# Frames that no pacing sees: a message's later fragments, and a socket's pings after its first.
MAX_EXTRA_FRAMES_A_SECOND = 2000
# Room for 5,000 players who reconnect at once.
MAX_HTTP = 8192
# Files kept from websockets: half for HTTP, so that /healthz answers, and half for the node.
SPARE_FILES = 256
GROUPS = 10

_RETRY = {"Retry-After": "5"}

log = structlog.get_logger()


class OpenWebSockets:
    """At a cap, the newest is refused."""

    def __init__(self, max_connections: int, cap_addresses: bool) -> None:
        # Equal groups, so that the server can visit them all without one long pause.
        self.groups: list[set[WebSocket]] = [set() for _ in range(GROUPS)]
        self._group_of: dict[WebSocket, set[WebSocket]] = {}
        self._from_address: Counter[str] = Counter()
        #: By address. The server clears it every second.
        self.extra_frames: Counter[str] = Counter()
        self._handshakes = AddressLimit(
            "new connections", HANDSHAKES if cap_addresses else None, now=lambda: 0
        )
        self._cap_addresses = cap_addresses
        self._files = _open_files_limit()
        self._capacity = min(max_connections, self._files - SPARE_FILES)
        self._warned_full = False

    def __len__(self) -> int:
        return len(self._group_of)

    def all(self) -> list[WebSocket]:
        return list(self._group_of)

    def refusal(self, address: str) -> Response | None:
        """Why there is no room for another from this address, if there isn't."""
        if len(self) >= self._capacity:
            if not self._warned_full:
                self._warned_full = True
                log.warning("full: refusing websockets", held=self._capacity, files=self._files)
            return _full()
        if self._cap_addresses and self._from_address[address] >= MAX_WEBSOCKETS_PER_ADDRESS:
            return _too_many(MAX_WEBSOCKETS_PER_ADDRESS, "connections")
        try:
            self._handshakes.check(address)
        except Refusal as too_many:
            return refusal(HTTPStatus.TOO_MANY_REQUESTS, str(too_many), _RETRY)
        self._handshakes.count(address)
        return None

    def allows_extra_frame(self, websocket: WebSocket) -> bool:
        self.extra_frames[websocket.address] += self._cap_addresses
        return self.extra_frames[websocket.address] <= MAX_EXTRA_FRAMES_A_SECOND

    def add(self, websocket: WebSocket) -> None:
        group = self._group_of[websocket] = min(self.groups, key=len)
        group.add(websocket)
        self._from_address[websocket.address] += 1

    def remove(self, websocket: WebSocket) -> None:
        self._group_of.pop(websocket).remove(websocket)
        self._from_address[websocket.address] -= 1
        if not self._from_address[websocket.address]:
            del self._from_address[websocket.address]
        if len(self) < self._capacity * 0.9:
            self._warned_full = False


class OpenHttpConnections:
    """At a cap, the longest unused is closed, so that idle sockets can't lock anyone out."""

    def __init__(self, websockets: OpenWebSockets, cap_addresses: bool) -> None:
        self._websockets = websockets
        self._cap_addresses = cap_addresses
        self._files = _open_files_limit()
        self._by_last_use: OrderedDict[HttpConnection, None] = OrderedDict()
        self._from_address: dict[str, OrderedDict[HttpConnection, None]] = {}

    def __len__(self) -> int:
        return len(self._by_last_use)

    def all(self) -> list[HttpConnection]:
        return list(self._by_last_use)

    def add(self, connection: HttpConnection) -> None:
        self._by_last_use[connection] = None
        if connection.socket_address is not None and self._cap_addresses:
            same = self._from_address.setdefault(connection.socket_address, OrderedDict())
            same[connection] = None
            if len(same) > MAX_HTTP_PER_ADDRESS:
                next(iter(same)).evict(_too_many(MAX_HTTP_PER_ADDRESS, "requests"))
        if len(self) > min(MAX_HTTP, self._files - SPARE_FILES // 2 - len(self._websockets)):
            next(iter(self._by_last_use)).evict(_full())

    def mark_used(self, connection: HttpConnection) -> None:
        self.remove(connection)
        self.add(connection)

    def remove(self, connection: HttpConnection) -> None:
        self._by_last_use.pop(connection, None)
        address = connection.socket_address
        if address in self._from_address:
            self._from_address[address].pop(connection, None)
            if not self._from_address[address]:
                del self._from_address[address]


def _full() -> Response:
    return refusal(HTTPStatus.SERVICE_UNAVAILABLE, "This node is full. Try again soon.", _RETRY)


def _too_many(limit: int, what: str) -> Response:
    text = f"Your address already has {limit} {what} open, which is the limit."
    return refusal(HTTPStatus.TOO_MANY_REQUESTS, text, _RETRY)


def _open_files_limit() -> int:
    soft, _hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if soft == resource.RLIM_INFINITY else soft
