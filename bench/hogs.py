"""Clients that take all that a node's limits allow one address. Each runs in its own process."""

import asyncio
import itertools
import json
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import perf_counter

import uvloop

from bench import open_table
from bench.lines import Line
from bench.load import until
from bench.open_table import SEATS, Sitter, Watcher
from bench.racers import Guest
from bench.wire import PING, Tally
from samedeal_protocol.games import MOVE_LIMIT
from samedeal_server.api.pacing import ADDRESS
from samedeal_server.transport.caps import MAX_EXTRA_FRAMES_A_SECOND

#: A run that goes to and fro until it has the most moves that one may have.
ENDLESS = Line("bobby", "hog", [b"f1-f2", b"f2-f1"] * (MOVE_LIMIT // 2), ends_itself=True)


class Asker(Guest):
    """Sends its request again as soon as it is answered, and `again` times on one connection."""

    def __init__(self, tally: Tally, request: dict[str, object], again: int = sys.maxsize) -> None:
        super().__init__(tally)
        self.done = asyncio.Event()
        self._request = json.dumps(request | {"ref": "hog"}).encode()
        self._again = self._left = again

    def received(self, message: bytes) -> None:
        if b'"type":"welcome"' in message[:40]:
            self.token, self._left = json.loads(message)["token"], self._again
        elif b'"ref":"hog"' not in message[:60] + message[-20:]:
            return
        self._left -= 1
        if self._left < 0:
            self.done.set()
        else:
            self.send(self._request)


async def _ask(port: int, count: int, **request: object) -> None:
    await open_table.connect_all([Asker(Tally(), request) for _ in range(count)], port)
    await asyncio.Future()


async def _steadily(per_s: float, steps: list[Callable[[], None]]) -> None:
    """Evenly spread, which leaves a node the fewest quiet moments."""
    began = perf_counter()
    for number, step in enumerate(itertools.cycle(steps)):
        if (early_s := began + number / per_s - perf_counter()) > 0:
            await asyncio.sleep(early_s)
        step()


async def reconnecting(port: int, count: int, race: str) -> None:
    """One player starts ten practices, connects again, and repeats"""
    player = Asker(Tally(), {"type": "practice", "game": "bobby"}, again=10)
    while True:
        player.done.clear()
        await player.join(port)
        await player.done.wait()
        player.hang_up()


async def watching(port: int, count: int, race: str) -> None:
    """Many players each repeat `watch` on the longest race that there can be"""
    await _ask(port, count, type="watch", race=race)


async def replays(port: int, count: int, race: str) -> None:
    """The same with `get_replay`"""
    await _ask(port, count, type="get_replay", race=race)


async def ghosts(port: int, count: int, race: str) -> None:
    """The same with `race_ghost`"""
    await _ask(port, count, type="race_ghost", race=race)


async def practices(port: int, count: int, race: str) -> None:
    """Many players each repeat `practice`"""
    await _ask(port, count, type="practice", game="bobby", seed="hog")


async def moving(port: int, count: int, race: str) -> None:
    """Open tables move at the address's full rate, and as many watch as it has players"""
    tally, sitters = Tally(), []
    for table in range(max(count // 4 // SEATS, 1)):
        sitters += [Sitter(tally, ENDLESS) for _ in range(SEATS)]
        code = await open_table.seat(port, sitters[-SEATS:])
        if not table:
            await open_table.connect_all([Watcher(tally, code) for _ in range(count)], port)

    def move(sitter: Sitter) -> Callable[[], None]:
        return lambda: None if sitter.dues else sitter.move(0)

    await _steadily(ADDRESS.moves.per_s, [move(sitter) for sitter in sitters])


async def pinging(port: int, count: int, race: str) -> None:
    """Pings of both kinds, at their full rates"""
    guests = [Guest(Tally()) for _ in range(count)]
    await open_table.connect_all(guests, port)
    await until(guests[0].tally, "the hellos", lambda: all(guest.token for guest in guests))

    def ping(guest: Guest) -> Callable[[], None]:
        def both() -> None:
            guest.say("ping")
            for _ in range(int(MAX_EXTRA_FRAMES_A_SECOND / ADDRESS.pings.per_s)):
                guest.send(b"", PING)

        return both

    await _steadily(ADDRESS.pings.per_s, [ping(guest) for guest in guests])


async def fetching(port: int, count: int, race: str) -> None:
    """Many HTTP connections each fetch that race's record again and again"""
    request = (
        f"GET /api/races/{race} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n"
        f"X-Forwarded-For: {Guest.address}\r\n\r\n"
    ).encode()

    async def fetch() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with suppress(EOFError, OSError):
            while True:
                writer.write(request)
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))

    await asyncio.gather(*(fetch() for _ in range(count)))


Hog = Callable[[int, int, str], Awaitable[None]]
_ALL: list[Hog] = [reconnecting, watching, replays, ghosts, practices, moving, pinging, fetching]
HOGS = {hog.__name__: hog for hog in _ALL}


if __name__ == "__main__":
    name, Guest.address, count, race, port = sys.argv[1:]
    Watcher.address = Guest.address
    print("ready", flush=True)
    uvloop.run(asyncio.wait_for(HOGS[name](int(port), int(count), race), 120))
