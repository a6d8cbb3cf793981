"""A room of sixteen at an open table, and those who watch it."""

import asyncio
from collections.abc import Sequence
from time import perf_counter

from bench.lines import Line, lines
from bench.load import until
from bench.racers import MOVE, Guest, Message
from bench.wire import Player, Tally

SEATS = 16
_AT_ONCE = 200


class Sitter(Guest):
    """Makes the next move of its `line` when asked."""

    def __init__(self, tally: Tally, line: Line) -> None:
        super().__init__(tally)
        self.line = line
        self.code = ""

    def move(self, due: float) -> None:
        self.dues.append(due)
        self.seq += 1
        self.send(MOVE % (self.race, self.seq, self.line.moves[self.seq - 1]))

    def heard(self, message: Message) -> None:
        super().heard(message)
        if message["type"] == "moved":
            self.answered()
        elif message["type"] == "room":
            self.code = message["code"]


class Watcher(Player):
    """Counts the boards that it is sent, and parses nothing."""

    def __init__(self, tally: Tally, code: str) -> None:
        super().__init__(tally)
        self.boards = 0
        self.has_end = False
        self._code = code

    def opened(self) -> None:
        self.send(b'{"type":"watch_room","code":"%b"}' % self._code.encode())

    def received(self, message: bytes) -> None:
        if message.startswith(b'{"type":"watch_board"'):
            self.boards += 1
        elif b'"type":"race_end"' in message[:40]:
            self.has_end = True


def longest_line(game: str) -> Line:
    return max(lines((game,)), key=lambda line: len(line.moves))


async def connect_all(players: Sequence[Player], port: int) -> None:
    for first in range(0, len(players), _AT_ONCE):
        await asyncio.gather(*(player.join(port) for player in players[first : first + _AT_ONCE]))


async def seat(port: int, sitters: Sequence[Sitter]) -> str:
    """Start a race of them all, and return its room's code."""
    host, tally = sitters[0], sitters[0].tally
    await connect_all(sitters, port)
    await until(tally, "the hellos", lambda: all(sitter.token for sitter in sitters))
    terms = {"game": host.line.game, "seed": host.line.seed, "time_limit_s": 3600}
    host.say("create_room", seats=len(sitters), open_table=True, **terms)
    await until(tally, "the room", lambda: host.code)
    for guest in sitters[1:]:
        guest.say("join_room", code=host.code)
    await until(tally, "the boards", lambda: all(sitter.playing for sitter in sitters))
    return host.code


async def play(sitters: Sequence[Sitter], moves: int) -> None:
    for sitter in sitters:
        for _ in range(moves):
            sitter.move(perf_counter())
    await until(sitters[0].tally, "the moves", lambda: not any(each.dues for each in sitters))
