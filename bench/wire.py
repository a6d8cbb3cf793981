"""The load generator's websocket: as little as a client can do, so that it isn't the limit."""

import asyncio
from array import array
from collections import deque
from dataclasses import dataclass, field
from time import perf_counter
from typing import cast

from bench.report import BenchError

TEXT, BINARY, PING, PONG, CLOSE = 0x81, 0x82, 0x89, 0x8A, 0x88

_UPGRADE = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Key: c2FtZWRlYWwgYmVuY2ggIQ==\r\nSec-WebSocket-Version: 13\r\n"
    "X-Forwarded-For: {address}\r\n\r\n"
)


@dataclass
class Tally:
    """What all the players of one trial have seen."""

    moves: int = 0
    runs: int = 0
    dropped: int = 0
    latencies: "array[float]" = field(default_factory=lambda: array("d"))
    errors: list[str] = field(default_factory=list)

    def check(self) -> None:
        if self.errors:
            raise BenchError(f"Players met {len(self.errors)} errors. The first: {self.errors[0]}")


class Player(asyncio.Protocol):
    """One connection. In a closed loop it is `eager`, and moves as soon as it is answered."""

    #: Where it says that it is, which only a node with its limits on looks at.
    address = "192.0.2.1"

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.eager = False
        self.playing = False
        self.acknowledged = 0
        self.dues: deque[float] = deque()
        self._transport: asyncio.Transport | None = None
        self._upgraded = False
        self._unread = b""

    async def join(self, port: int) -> None:
        """Connect, and send whatever comes first."""
        await self.connect(port, "/ws")

    def move(self, due: float) -> None:
        """Send the next move, whose latency counts from `due`."""
        raise NotImplementedError

    def opened(self) -> None:
        raise NotImplementedError

    def received(self, message: bytes) -> None:
        raise NotImplementedError

    def answered(self) -> None:
        now = perf_counter()
        self.acknowledged += 1
        self.tally.moves += 1
        self.tally.latencies.append(now - self.dues.popleft())
        if self.eager and self.playing:
            self.move(now)

    async def connect(self, port: int, path: str) -> None:
        self._upgraded, self._unread = False, b""
        loop = asyncio.get_running_loop()
        transport, _ = await loop.create_connection(lambda: self, "127.0.0.1", port)
        transport.write(_UPGRADE.format(path=path, address=self.address).encode())

    def send(self, message: bytes, kind: int = TEXT) -> None:
        # A mask of zeros spares us the masking, and the server none of the unmasking.
        size = len(message)
        if size < 126:
            frame = b"%c%c\0\0\0\0%b" % (kind, 0x80 | size, message)
        else:
            frame = b"%c\xfe%b\0\0\0\0%b" % (kind, size.to_bytes(2), message)
        if self._transport is not None and not self._transport.is_closing():
            self._transport.write(frame)

    def hang_up(self) -> None:
        transport, self._transport = self._transport, None
        self.playing = False
        if transport is not None:
            transport.set_protocol(asyncio.Protocol())
            transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._transport is not None:
            self._transport = None
            self.playing = False
            self.tally.dropped += 1

    def data_received(self, data: bytes) -> None:
        if self._unread:
            data = self._unread + data
        at, total = 0 if self._upgraded else self._upgrade(data), len(data)
        while self._upgraded and total - at >= 2:
            size, start = data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > total:
                break
            kind, at = data[at], start + size
            if kind == PING:
                self.send(data[start:at], PONG)
            elif kind not in (PONG, CLOSE):
                self.received(data[start:at])
        self._unread = data[at:]

    def _upgrade(self, data: bytes) -> int:
        end = data.find(b"\r\n\r\n")
        if end < 0:
            return 0
        if data.startswith(b"HTTP/1.1 101"):
            self._upgraded = True
            self.opened()
        else:
            self.tally.errors.append(data.partition(b"\r\n")[0].decode())
        return end + 4
