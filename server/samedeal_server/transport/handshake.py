"""A request for a websocket, on its way from uvicorn to the server."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import cast

import httptools
from websockets.datastructures import Headers
from websockets.http11 import Request

from samedeal_server.transport.http_connection import HttpConnection

__all__ = ["Handshake"]


class Handshake(asyncio.Protocol):
    """What uvicorn's `ws` setting names: it is given the transport, and then the whole request.

    It lives for that one call, so an open websocket keeps nothing of its request.
    """

    def __init__(self, upgrade: Callable[[HttpConnection, Request], None], **_: object) -> None:
        self._upgrade = upgrade
        self._path = ""
        self._headers = Headers()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._connection = cast(HttpConnection, transport.get_protocol())

    def data_received(self, data: bytes) -> None:
        # Not the parser of `websockets`, which refuses a header, such as a cookie, over 8 KiB.
        parser = httptools.HttpRequestParser(self)
        with suppress(httptools.HttpParserUpgrade):
            parser.feed_data(data)
        request = Request(self._path, self._headers, parser.get_method().decode())
        # Until it is accepted, the connection stays under the limits on HTTP.
        self._connection.transport.set_protocol(self._connection)
        self._upgrade(self._connection, request)

    def on_url(self, url: bytes) -> None:
        self._path = url.decode("latin-1")

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers[name.decode("latin-1")] = value.decode("latin-1")
