"""Players of the two servers that Samedeal is held against. They send the same moves."""

import asyncio
import json
from collections.abc import Iterator

from bench.lines import Line
from bench.racers import MOVE
from bench.wire import BINARY, Player, Tally

_RACE = b"0123456789ab"

# Colyseus: an opcode, then the message's name and body in MessagePack.
_JOIN_ROOM = b"\x0a"
_MOVE = b"\x0d\xa4move\x83\xa4race%c%b\xa3seq\xcd%b\xa4move%c%b"
_MOVED = b"\x0d\xa5moved"
_PROGRESS = b"\x0d\xa8progress"
_SHORT_STRING = 0xA0


class _Follower(Player):
    def __init__(self, tally: Tally, lines: Iterator[Line]) -> None:
        super().__init__(tally)
        self._moves = (step for line in lines for step in enumerate(line.moves, 1))


class EchoPlayer(_Follower):
    def opened(self) -> None:
        self.playing = True

    def move(self, due: float) -> None:
        seq, move = next(self._moves)
        self.dues.append(due)
        self.send(MOVE % (_RACE, seq, move))

    def received(self, message: bytes) -> None:
        self.answered()


class ColyseusPlayer(_Follower):
    async def join(self, port: int) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(
            b"POST /matchmake/joinOrCreate/race HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            b"Connection: close\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n{}"
        )
        reply = await reader.read()
        writer.close()
        if not reply.startswith(b"HTTP/1.1 200"):
            self.tally.errors.append(reply.decode())
            return
        seat = json.loads(reply.partition(b"\r\n\r\n")[2])
        await self.connect(port, "/{processId}/{roomId}?sessionId={sessionId}".format(**seat))

    def opened(self) -> None:
        """The room speaks first."""

    def move(self, due: float) -> None:
        seq, move = next(self._moves)
        self.dues.append(due)
        race_tag, move_tag = _SHORT_STRING | len(_RACE), _SHORT_STRING | len(move)
        self.send(_MOVE % (race_tag, _RACE, seq.to_bytes(2), move_tag, move), BINARY)

    def received(self, message: bytes) -> None:
        if message.startswith(_MOVED):
            self.answered()
        elif message.startswith(_JOIN_ROOM):
            self.send(_JOIN_ROOM, BINARY)
            self.playing = True
        elif not message.startswith(_PROGRESS):
            self.tally.errors.append(repr(message))
