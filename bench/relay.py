"""A loopback relay that delays what it carries, as a distant player's network does."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from random import Random

#: Each way takes up to this share more or less than half the round trip.
JITTER = 0.25


def one_way_ms(round_trip_ms: float, rng: Random) -> float:
    return round_trip_ms / 2 * rng.uniform(1 - JITTER, 1 + JITTER)


@asynccontextmanager
async def relay(port: int, round_trip_ms: float, rng: Random) -> AsyncIterator[int]:
    """The port of a relay to `port`. It keeps the order of the bytes."""
    loop = asyncio.get_running_loop()

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        due = 0.0
        with suppress(ConnectionError), closing(writer):
            while chunk := await reader.read(65536):
                # Timers are kept in whole milliseconds, and equal ones may fire in any order.
                due = max(due + 0.002, loop.time() + one_way_ms(round_trip_ms, rng) / 1000)
                loop.call_at(due, _write, writer, chunk)
            await asyncio.sleep(due + 0.002 - loop.time())

    async def link(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    with closing(await asyncio.start_server(link, "127.0.0.1", 0)) as server:
        yield server.sockets[0].getsockname()[1]


def _write(writer: asyncio.StreamWriter, chunk: bytes) -> None:
    if not writer.is_closing():
        writer.write(chunk)
