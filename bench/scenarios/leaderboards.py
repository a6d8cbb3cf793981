"""What a page, the view around a player and a player's own rank cost as a board grows tenfold."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from statistics import median

from websockets.asyncio.client import ClientConnection, connect

from bench.options import Options
from bench.racers import Message
from bench.report import BenchError, Figure, Sample, interleaved, note, ratios
from bench.servers import Node, samedeal

QUERIES = 300
PAGE = 20
FILLED_AT_ONCE = 5000
# A logarithm grows 1.2 times from 100,000 to 1,000,000, and a scan 10 times.
LOGARITHMIC = 2.0

_FILL = Path(__file__).with_name("fill_board.lua").read_text()
_dice = random.Random(0)

KINDS: dict[str, Callable[[int], Message]] = {
    "page": lambda size: {"offset": _dice.randrange(size - PAGE), "limit": PAGE},
    "around": lambda size: {"around": f"bench{_dice.randrange(size):07}", "limit": PAGE},
    "own rank": lambda size: {"limit": 1},
}


async def measure(options: Options) -> list[Figure]:
    game, few, many = options.games[0], options.board // 10, options.board
    async with _board(game, few) as small, _board(game, many) as large:
        trials = {
            f"{kind}, {size:,} players": partial(_trial, *board, game, size, kind)
            for kind in KINDS
            for size, board in ((few, small), (many, large))
        }
        results = await interleaved(options.runs, trials)
    figures = []
    for name, result in results.items():
        figures.append(Figure(f"{name}: round trip", "µs", result["trip"]))
        figures.append(Figure(f"{name}: in Redis", "µs", result["redis"]))
    for kind in KINDS:
        over, under = (results[f"{kind}, {size:,} players"]["redis"] for size in (many, few))
        name = f"{kind} in Redis, {many:,} against {few:,}"
        figures.append(Figure(name, "×", ratios(over, under), LOGARITHMIC))
    return figures


@asynccontextmanager
async def _board(game: str, size: int) -> AsyncIterator[tuple[Node, ClientConnection]]:
    """A node whose rating board has that many players, and a connection of one of them."""
    note(f"  filling a board of {size:,}")
    async with samedeal() as node, connect(f"ws://127.0.0.1:{node.port}/ws", proxy=None) as client:
        # Reads don't touch the disk, and rewriting its files would only disturb them.
        node.redis.config_set("appendonly", "no")
        me = (await ask(client, {"type": "hello", "protocol": 1}))["player"]["id"]
        for first in range(0, size, FILLED_AT_ONCE):
            last = min(first + FILLED_AT_ONCE, size) - 1
            await asyncio.to_thread(node.redis.eval, _FILL, 0, game, first, last, me)
        yield node, client


async def _trial(node: Node, client: ClientConnection, game: str, size: int, kind: str) -> Sample:
    node.redis.config_resetstat()
    trips = []
    for _ in range(QUERIES):
        query = {"type": "get_leaderboard", "game": game, "board": "rating", **KINDS[kind](size)}
        began = time.perf_counter()
        page = await ask(client, query)
        trips.append(time.perf_counter() - began)
        if page["total"] != size + 1 or len(page["entries"]) != query["limit"] or not page["own"]:
            raise BenchError("The node doesn't see the board that fill_board.lua wrote.")
    scripts = node.redis.info("commandstats")["cmdstat_evalsha"]
    return {"trip": 1e6 * median(trips), "redis": scripts["usec"] / QUERIES}


async def ask(client: ClientConnection, request: Message) -> Message:
    await client.send(json.dumps(request | {"ref": 1}))
    answer: Message = {}
    while "ref" not in answer:
        answer = json.loads(await client.recv())
    if answer["type"] == "error":
        raise BenchError(answer["message"])
    return answer
