"""A connection's first request: it gets one HTTP response, or becomes a websocket."""

import asyncio
import re
from http import HTTPStatus
from typing import Protocol, cast

import structlog
from websockets.exceptions import HeaderLineTooLong, RequestLineTooLong, TooManyHeaders
from websockets.http11 import Request, Response
from websockets.streams import StreamReader

from samedeal_server.api.http.site import sentence
from samedeal_server.transport.websocket import half_close

__all__ = ["Handshake"]

HANDSHAKE_S = 10
RESPONSE_S = 30
MAX_REQUEST_BYTES = 32 * 1024

_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_METHOD = re.compile(rb"([A-Z]{1,16})( |\Z)")

log = structlog.get_logger()


class Host(Protocol):
    """The front, as a handshake sees it."""

    def arrived(self, handshake: "Handshake") -> None: ...

    def answer(self, handshake: "Handshake", request: Request, early: bytes) -> Response | None:
        """The response, or None if the transport now belongs to a websocket."""

    def left(self, handshake: "Handshake") -> None: ...


class Handshake(asyncio.Protocol):
    """Lives until the upgrade, so that an open websocket carries nothing of its request."""

    __slots__ = ("_host", "_left_s", "_request", "remote", "transport")

    transport: asyncio.Transport
    remote: str

    def __init__(self, host: Host) -> None:
        self._host = host
        self._request: bytearray | None = bytearray()  # None once answered.
        self._left_s = HANDSHAKE_S

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        peer = transport.get_extra_info("peername")
        self.remote = peer[0] if peer else ""
        self._host.arrived(self)

    def data_received(self, data: bytes) -> None:
        request = self._request
        if request is None:
            return
        searched = max(len(request) - 2, 0)
        request += data
        method = _METHOD.match(request)
        end = _END_OF_HEADERS.search(request, searched, MAX_REQUEST_BYTES)
        response: Response | None = None
        if method is None:
            response = sentence(HTTPStatus.BAD_REQUEST, "This port speaks plain HTTP and ws://.")
        elif method[2] and method[1] not in (b"GET", b"HEAD"):
            response = sentence(
                HTTPStatus.METHOD_NOT_ALLOWED,
                "Only GET and HEAD work here. Everything else goes over the websocket at /ws.",
                {"Allow": "GET, HEAD"},
            )
        elif end is not None:
            response = self._answer(request[: end.end()], bytes(request[end.end() :]))
        elif len(request) >= MAX_REQUEST_BYTES:
            response = _too_large()
        if response is not None:
            if request.startswith(b"HEAD "):
                response.body = b""
            self._respond(response)

    def connection_lost(self, exc: Exception | None) -> None:
        self._host.left(self)

    def tick(self) -> None:
        """A second has passed."""
        self._left_s -= 1
        if self._left_s <= 0:
            late = f"The request didn't arrive within {HANDSHAKE_S} seconds."
            self.turn_away(sentence(HTTPStatus.REQUEST_TIMEOUT, late))

    def turn_away(self, response: Response) -> None:
        """Give up the socket now, saying why if nothing has been said yet."""
        self._host.left(self)
        if self._request is None or self.transport.is_closing():
            self.transport.abort()
        else:
            self._request = None
            self.transport.write(response.serialize())
            self.transport.close()

    def finish(self) -> None:
        """Close as soon as the response, if there is one, has been sent."""
        self.transport.close()

    def _answer(self, head: bytearray, early: bytes) -> Response | None:
        try:
            request = _parse(head)
        except RequestLineTooLong:
            return sentence(HTTPStatus.REQUEST_URI_TOO_LONG, "The request's path is too long.")
        except (HeaderLineTooLong, TooManyHeaders):
            return _too_large()
        except (ValueError, EOFError, NotImplementedError):
            return sentence(
                HTTPStatus.BAD_REQUEST, "That isn't an HTTP/1.1 request without a body."
            )
        try:
            return self._host.answer(self, request, early)
        except Exception:
            log.exception("an HTTP request failed")
            return sentence(HTTPStatus.INTERNAL_SERVER_ERROR, "The server failed; see its log.")

    def _respond(self, response: Response) -> None:
        self._request = None
        self._left_s = RESPONSE_S
        if not self.transport.is_closing():
            self.transport.write(response.serialize())
            half_close(self.transport)


def _parse(head: bytearray) -> Request:
    reader = StreamReader()
    reader.feed_data(head)
    reader.feed_eof()
    try:
        next(Request.parse(reader.read_line))
    except StopIteration as parsed:
        return cast(Request, parsed.value)
    raise AssertionError("the parser doesn't wait at the end of a stream")


def _too_large() -> Response:
    return sentence(
        HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The request's headers are too large."
    )
