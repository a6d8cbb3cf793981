"""An echoing receiver, and a client that sends whatever bytes a test wants."""

import asyncio
import http.client
import io
from dataclasses import dataclass

from websockets.asyncio.client import connect
from websockets.frames import Close, Frame, Opcode

UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\nSec-WebSocket-Version: 13\r\n"
)


def frame(data, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


class Echo:
    def __init__(self, peer):
        self.peer = peer
        self.messages = []
        self.codes = []

    def received(self, frame, text):
        assert type(frame) is bytes and not self.codes
        self.messages.append((frame, text))
        if frame == b"raise":
            raise RuntimeError("planted")
        if frame == b"pause":
            self.peer.pause_reading()
        self.peer.send(frame if text else b"binary")

    def closed(self, code):
        self.codes.append(code)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes


class Raw:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.write = writer.write

    async def reply(self, method="GET"):
        line, _, head = (await self.reader.readuntil(b"\r\n\r\n")).partition(b"\r\n")
        status = int(line.split()[1])
        headers = http.client.parse_headers(io.BytesIO(head))
        if headers["Connection"] == "close":
            return Reply(status, headers, await self.reader.read())
        size = 0 if method == "HEAD" else int(headers.get("Content-Length", 0))
        return Reply(status, headers, await self.reader.readexactly(size))

    async def frame(self):
        """The next frame that isn't a ping for measuring the round trip."""
        while True:
            opcode, data = await self.any_frame()
            if not (opcode is Opcode.PING and data):
                return opcode, data

    async def any_frame(self):
        first, size = await self.reader.readexactly(2)
        if size >= 126:
            size = int.from_bytes(await self.reader.readexactly(2 if size == 126 else 8))
        return Opcode(first & 0x0F), await self.reader.readexactly(size)

    async def close_frame(self):
        while True:
            opcode, data = await self.frame()
            if opcode is Opcode.CLOSE:
                return Close.parse(data)


class Served:
    def __init__(self, port):
        self.port = port
        self.server = None
        self.problems = []
        self.receiver = Echo
        self.echoes = []
        self._raws = []

    def connect(self, peer):
        self.echoes.append(self.receiver(peer))
        return self.echoes[-1]

    def client(self, path="/ws", **options):
        return connect(f"ws://127.0.0.1:{self.port}{path}", proxy=None, **options)

    async def raw(self, data=b""):
        self._raws.append(Raw(*await asyncio.open_connection("127.0.0.1", self.port)))
        self._raws[-1].write(data)
        return self._raws[-1]

    async def websocket(self, headers=b"", early=b""):
        raw = await self.raw(UPGRADE + headers + b"\r\n" + early)
        assert (await raw.reply()).status == 101
        return raw

    async def ask(self, request):
        raw = await self.raw(request)
        try:
            return await raw.reply()
        finally:
            raw.writer.close()

    async def get(self, path, *headers, method="GET"):
        lines = [f"{method} {path} HTTP/1.1", *headers, "Connection: close", "", ""]
        return await self.ask("\r\n".join(lines).encode("latin-1"))

    def hang_up(self):
        for raw in self._raws:
            raw.writer.transport.abort()
