"""One websocket to one server: requests go out, and answers find their way back by `ref`."""

import asyncio
import itertools
import logging
import os
import time
from collections.abc import Callable
from typing import Self

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from samedeal_protocol.messages import BadMessage, Error, Message, encode, parse_server

from .address import Address
from .errors import refusal
from .threaded_socket import ThreadedSocket

OPEN_TIMEOUT_S = 5.0
# A silent server is given up after at most the sum of these three.
PING_INTERVAL_S = 3.0
PING_TIMEOUT_S = 5.0
CLOSE_TIMEOUT_S = 1.0
# When to give up a server that answers only pings. It is long, since a start may wait for a deal.
ANSWER_TIMEOUT_S = 45.0
MAX_FRAME = 32 * 2**20

# At the debug level `websockets` logs every frame, and so passwords and tokens.
_SOCKET_LOG = logging.getLogger("samedeal_client.socket")
_SOCKET_LOG.setLevel(logging.INFO)


class Dropped(Exception):
    """The connection ended, so nobody knows what became of its open requests."""


class NoServer(Dropped):
    """Nothing that could be a Samedeal server is at the address."""


class Connection:
    """Hands each message to `receive`, and only then to the request that it answers."""

    def __init__(
        self, address: Address, socket: ThreadedSocket, receive: Callable[[Message], None]
    ) -> None:
        self.address = address
        #: Why the connection ended, once it has.
        self.ended: str | None = None
        #: Since when every answer has been `unavailable`.
        self.unavailable_since: float | None = None
        self._socket = socket
        self._receive = receive
        self._refs = itertools.count(1)
        self._asked: dict[object, asyncio.Future[Message | None]] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, address: Address, receive: Callable[[Message], None]) -> Self:
        socket = ThreadedSocket(
            lambda: connect(
                address.socket_url,
                proxy=None if address.loopback else True,
                compression=None,
                logger=_SOCKET_LOG,
                max_size=MAX_FRAME,
                open_timeout=OPEN_TIMEOUT_S,
                ping_interval=PING_INTERVAL_S,
                ping_timeout=PING_TIMEOUT_S,
                close_timeout=CLOSE_TIMEOUT_S,
            )
        )
        try:
            await socket.opened()
        except InvalidStatus as error:
            status = error.response.status_code
            kind = Dropped if status == 429 or status > 501 else NoServer
            raise kind(f"it answered HTTP {status} {error.response.reason_phrase}") from None
        except TimeoutError:
            raise NoServer(f"no answer in {OPEN_TIMEOUT_S:g} s") from None
        # websockets raises ImportError for a SOCKS proxy that it has no package for.
        except (OSError, WebSocketException, ImportError) as error:
            raise NoServer(_cause(error)) from None
        return cls(address, socket, receive)

    @property
    def close_code(self) -> int | None:
        return self._socket.close_code

    def send(self, request: Message) -> asyncio.Future[Message | None]:
        """Send in the order of the calls. The future gives the answer, or None after a drop."""
        answer: asyncio.Future[Message | None] = asyncio.get_running_loop().create_future()
        if self.ended:
            answer.set_result(None)
        else:
            ref = next(self._refs)
            self._asked[ref] = answer
            self._socket.send(encode(request.model_copy(update={"ref": ref})))
        return answer

    async def answer(self, asked: asyncio.Future[Message | None]) -> Message:
        """Wait for what `send` promised, raising `Dropped` or the server's refusal."""
        try:
            async with asyncio.timeout(ANSWER_TIMEOUT_S):
                answer = await asked
        except TimeoutError:
            self.abort("the server stopped answering")
            answer = None
        if answer is None:
            raise Dropped(self.ended)
        if isinstance(answer, Error):
            raise refusal(answer)
        return answer

    async def ask(self, request: Message) -> Message:
        return await self.answer(self.send(request))

    def abort(self, reason: str) -> None:
        """Drop without a goodbye, which the server would take for leaving one's room."""
        self.ended = self.ended or reason
        self._socket.abort()

    async def close(self) -> None:
        self._socket.close()
        await self.wait_closed()

    async def wait_closed(self) -> None:
        await asyncio.shield(self._reader)

    async def _read(self) -> None:
        try:
            while True:
                if message := parse_server(await self._socket.receive()):
                    self._apply(message)
        except ConnectionClosed as closed:
            said = closed.rcvd.reason.rstrip(".") if closed.rcvd else ""
            self.ended = self.ended or said or "the connection was lost"
        except BadMessage as error:
            self.abort(f"the server sent a bad frame ({error})")
        finally:
            self.abort("the client failed")
            for asked in self._asked.values():
                if not asked.done():
                    asked.set_result(None)

    def _apply(self, message: Message) -> None:
        if isinstance(message, Error) and message.code == "unavailable":
            self.unavailable_since = self.unavailable_since or time.monotonic()
        elif message.type != "pong":
            self.unavailable_since = None
        self._receive(message)
        asked = self._asked.pop(message.ref, None)
        if asked and not asked.done():
            asked.set_result(message)


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno).lower()
    # asyncio merges the failures of a name's IPv4 and IPv6 addresses into one long text.
    if "Connect call failed" in str(error):
        return "nothing accepts connections there"
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
