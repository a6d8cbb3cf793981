"""What an archived race leaves in Redis, and a replay's time as the archive grows 1,000-fold."""

import asyncio
import random
import sqlite3
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from statistics import median

from websockets.asyncio.client import connect

from bench.load import Crowd, crowd_on, until
from bench.options import Options
from bench.racers import Contender
from bench.report import Figure, Sample, interleaved, note, ratios
from bench.scenarios.leaderboards import ask
from bench.scenarios.races import DEAL_SUPPLY, enter
from bench.scenarios.storage import stored
from bench.servers import SCRATCH, Node, samedeal
from bench.wire import Tally
from samedeal_server.fair_play.judgement import RECENT_RUNS

MOST_BYTES = 500
MOST_SLOWER = 2.0
READS = 300

# The copies' ids are scattered like real ones. The factor is odd, so no two are the same.
_FACTOR, _IDS = 0x9E3779B97F, 1 << 48
_FILL = f"""
    WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < :size)
    INSERT INTO races SELECT printf('%012x', n * {_FACTOR} % {_IDS}), ended_at, mode, record, fields
    FROM numbers CROSS JOIN played ON played.rowid = 1 + n % (SELECT max(rowid) FROM played)
"""
_dice = random.Random(0)


async def measure(options: Options) -> list[Figure]:
    few, many = options.archived // 1000, options.archived
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        played = Path(folder, "played.sqlite")
        figures = await _sizes(played, options)
        async with _reader(played, few) as small, _reader(played, many) as large:
            trials = {
                f"a replay from {size:,} races": partial(_trial, node, size)
                for size, node in ((few, small), (many, large))
            }
            results = await interleaved(options.runs, trials)
    under, over = (result["trip"] for result in results.values())
    return [
        *figures,
        *(Figure(f"{name}: round trip", "µs", result["trip"]) for name, result in results.items()),
        Figure(f"{many:,} against {few:,}", "×", ratios(over, under), MOST_SLOWER),
    ]


async def _sizes(archive: Path, options: Options) -> list[Figure]:
    """Rated races. A player's fair-play signals stop growing, so later races leave less."""
    async with samedeal(DEAL_SUPPLY, archive=archive) as node, crowd_on(node, options) as crowd:
        # A history names the game in each line.
        game = max(options.games, key=len)
        players = await crowd.contenders(2 * max(options.races // 50, 1), game)
        early = RECENT_RUNS * len(players) // 2
        empty = stored(node, lasting=True)
        warm = await _after(early, players, crowd, node)
        later = await _after(options.races, players, crowd, node)
    first = f"in Redis: each of two players' first {RECENT_RUNS} races"
    return [
        Figure(first, "bytes", [(warm - empty) / early]),
        Figure("in Redis: each later race", "bytes", [(later - warm) / options.races], MOST_BYTES),
        Figure("in SQLite: a race", "bytes", [_bytes_in(archive) / (early + options.races)]),
    ]


async def _after(races: int, players: Sequence[Contender], crowd: Crowd, node: Node) -> int:
    """Redis's memory, once that many more races have been played and have left it."""
    tally, redis, runs = crowd.tally, node.redis, crowd.tally.runs + 2 * races
    enter(players, races)
    await until(tally, "the races", lambda: tally.runs >= runs)
    await until(tally, "the archive", lambda: not redis.exists("sd:to_archive"))
    await until(tally, "the fair-play signals", lambda: not redis.xlen("sd:settled"))
    # In place of the quarter of an hour for which Redis keeps its copy.
    redis.zunionstore("sd:archived", {"sd:archived": 0})
    await until(tally, "Redis to let go", lambda: not redis.exists("sd:archived"))
    return stored(node, lasting=True)


def _bytes_in(archive: Path) -> int:
    with closing(sqlite3.connect(archive)) as database:
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(database.execute(size).fetchone()[0])


@asynccontextmanager
async def _reader(played: Path, size: int) -> AsyncIterator[Node]:
    """A node whose archive has that many copies of the played races."""
    note(f"  filling an archive of {size:,}")
    archive = played.with_name(f"{size}.sqlite")
    await asyncio.to_thread(_fill, played, archive, size)
    async with samedeal(archive=archive) as node:
        await until(Tally(), "the archive", lambda: node.redis.hexists("sd:archive", "id"))
        yield node


def _fill(played: Path, archive: Path, size: int) -> None:
    with closing(sqlite3.connect(played)) as source, closing(sqlite3.connect(archive)) as database:
        source.backup(database)
        database.executescript("""
            PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000;
            CREATE TEMP TABLE played AS SELECT * FROM races; DELETE FROM races; DELETE FROM runs;
        """)
        with database:
            database.execute(_FILL, {"size": size})


async def _trial(node: Node, size: int) -> Sample:
    trips = []
    async with connect(f"ws://127.0.0.1:{node.port}/ws", proxy=None) as client:
        for _ in range(READS):
            race = f"{_dice.randrange(size) * _FACTOR % _IDS:012x}"
            began = time.perf_counter()
            await ask(client, {"type": "get_replay", "race": race})
            trips.append(time.perf_counter() - began)
    return {"trip": 1e6 * median(trips)}
