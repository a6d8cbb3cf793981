"""One HTTP connection: uvicorn's, with the limits on size and time that uvicorn doesn't have."""

import asyncio
from email.utils import formatdate
from http import HTTPStatus
from typing import Protocol

from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState
from websockets.datastructures import Headers
from websockets.http11 import Response

from samedeal_server.transport.addresses import Addresses
from samedeal_server.transport.websocket import half_close

__all__ = ["KEEP_ALIVE_S", "HttpConnection", "refusal"]

REQUEST_S = 10
RESPONSE_S = 30
KEEP_ALIVE_S = 5
MAX_REQUEST_BYTES = 32 * 1024
MAX_REQUEST_LINES = 130
MAX_URL_BYTES = 8 * 1024


class Register(Protocol):
    """Where open HTTP connections are counted."""

    def add(self, connection: "HttpConnection") -> None: ...

    def mark_used(self, connection: "HttpConnection") -> None: ...

    def remove(self, connection: "HttpConnection") -> None: ...


class HttpConnection(HttpToolsProtocol):
    """Gives uvicorn one request at a time. The server calls `tick` once a second."""

    def __init__(
        self, config: Config, state: ServerState, addresses: Addresses, register: Register
    ) -> None:
        super().__init__(config, state, app_state={})
        self.socket_address: str | None = None  # None for a trusted proxy.
        self.client_address = ""  # Of the latest request.
        self._addresses = addresses
        self._register = register
        self._unparsed = b""
        self._request_bytes = self._request_lines = 0
        self._left_s = REQUEST_S
        self._idle = False  # Between a response and the first byte of the next request.
        self._answering = False
        self._refused = False

    # Called by the event loop.

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.socket_address = self._addresses.direct(self.client[0] if self.client else "")
        self._register.add(self)

    def data_received(self, data: bytes) -> None:
        if self._refused:
            return
        self._unparsed += data
        # The parser doesn't say where a request ends. Fed by lines, it can't run on into the next
        # request, or into the frames behind an upgrade.
        while self._unparsed and not (self._answering or self._refused or self.flow.write_paused):
            line, newline, self._unparsed = self._unparsed.partition(b"\n")
            self._parse(line + newline)
        if self._unparsed:
            self.transport.pause_reading()

    def eof_received(self) -> bool:  # type: ignore[override]
        """A client that has ended its side still gets the response that is under way."""
        if self._answering:
            self.shutdown()
        return self._answering

    def resume_writing(self) -> None:
        super().resume_writing()
        self._parse_waiting_request()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._register.remove(self)

    # Called by the parser and by uvicorn.

    def on_headers_complete(self) -> None:
        if response := self._check_request():
            self.refuse(response)
            return
        self.client_address = self.socket_address or self._addresses.forwarded(
            self.client[0] if self.client else "",
            [value.decode("latin-1") for name, value in self.headers if name == b"x-forwarded-for"],
        )
        self.scope["client"] = (self.client_address, 0)
        super().on_headers_complete()
        self._answering = True
        self._allow(RESPONSE_S)

    def on_message_complete(self) -> None:
        if not self._refused:
            super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._answering, self._idle = False, True
        self._request_bytes = self._request_lines = 0
        self._parse_waiting_request()

    def handle_websocket_upgrade(self) -> None:
        if not self._refused:
            super().handle_websocket_upgrade()

    def send_400_response(self, msg: str) -> None:
        text = "That isn't a valid request. This port speaks plain HTTP/1.1 and ws://."
        self.refuse(refusal(HTTPStatus.BAD_REQUEST, text))

    # Called by the server.

    def tick(self) -> None:
        """A second has passed."""
        self._left_s -= 1
        if self._left_s <= 0:
            text = f"The request didn't arrive within {REQUEST_S} seconds."
            self.evict(refusal(HTTPStatus.REQUEST_TIMEOUT, text))

    def evict(self, response: Response) -> None:
        """Give up the socket now. A client that still owes a request is told why."""
        self._register.remove(self)
        if not (self._idle or self._answering):
            self.refuse(response)
        self._refused = True
        if self.transport.get_write_buffer_size():
            self.transport.abort()
        else:
            self.transport.close()

    def refuse(self, response: Response) -> None:
        """Send a last response, and ignore whatever else arrives."""
        if self._refused or self.transport.is_closing():
            return
        self._refused, self._answering, self._unparsed = True, False, b""
        self._allow(RESPONSE_S)
        if self.parser.get_method() == b"HEAD":
            response.body = b""
        self.transport.write(response.serialize())
        half_close(self.transport)

    def hand_over(self) -> bytes:
        """Leave the transport to a websocket, and return what arrived behind the request."""
        self._register.remove(self)
        # The parser refers back to this object, which would wait for the garbage collector.
        del self.parser
        early, self._unparsed = self._unparsed, b""
        return early

    def _parse_waiting_request(self) -> None:
        if self._unparsed and not self.transport.is_closing():
            self.transport.resume_reading()
            self.data_received(b"")

    def _parse(self, line: bytes) -> None:
        if self._idle:
            self._idle = False
            self._allow(REQUEST_S)
            self._register.mark_used(self)
        in_first_line = self._request_lines == 0
        self._request_bytes += len(line)
        self._request_lines += line.endswith(b"\n")
        if self._request_bytes <= MAX_REQUEST_BYTES and self._request_lines <= MAX_REQUEST_LINES:
            super().data_received(line)
        elif in_first_line:
            self.refuse(_url_too_long())
        else:
            text = "The request's headers are too large."
            self.refuse(refusal(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, text))

    def _check_request(self) -> Response | None:
        headers, methods = dict(self.headers), [b"GET", b"HEAD"]
        if self.url.startswith(b"/api/") and b"access-control-request-method" in headers:
            # A browser asks this before it sends a key to the API from another site.
            methods.append(b"OPTIONS")
        if self.parser.get_method() not in methods:
            text = "Only GET and HEAD work here. Everything else goes over the websocket at /ws."
            return refusal(HTTPStatus.METHOD_NOT_ALLOWED, text, {"Allow": "GET, HEAD"})
        if len(self.url) > MAX_URL_BYTES:
            return _url_too_long()
        if b"#" in self.url:
            return refusal(HTTPStatus.BAD_REQUEST, "A request's path can't hold a #. Write %23.")
        if b"transfer-encoding" in headers or headers.get(b"content-length", b"0") != b"0":
            return refusal(HTTPStatus.BAD_REQUEST, "A request here can't have a body.")
        return None

    def _allow(self, seconds: int) -> None:
        # More requests buy no time for a client that hasn't read the last response.
        if not self.transport.get_write_buffer_size():
            self._left_s = seconds


def refusal(status: HTTPStatus, text: str, headers: dict[str, str] | None = None) -> Response:
    """A connection's last response, as a sentence that a person can read."""
    body = f"{text}\n".encode()
    always = {
        "Date": formatdate(usegmt=True),
        "Connection": "close",
        "Content-Type": "text/plain; charset=utf-8",
        "Content-Length": str(len(body)),
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status.value, status.phrase, Headers(always | (headers or {})), body)


def _url_too_long() -> Response:
    return refusal(HTTPStatus.REQUEST_URI_TOO_LONG, "The request's path is too long.")
