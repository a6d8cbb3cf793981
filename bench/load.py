"""Putting players on a server, making them move, and measuring a stretch of it."""

import asyncio
import gc
import itertools
import random
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bench import servers
from bench.lines import Line, lines
from bench.options import Options
from bench.profiling import profiled
from bench.racers import Contender, Table
from bench.report import BenchError, Sample, percentile
from bench.servers import Node, Server
from bench.wire import Player, Tally
from bench.yardsticks import ColyseusPlayer, EchoPlayer

JOINING_AT_ONCE = 200
PATIENCE_S = 180
WARM_UP_S = 1.0


async def until(tally: Tally, what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        tally.check()
        if time.monotonic() > deadline:
            raise BenchError(f"Gave up waiting for {what}; {tally.dropped} players were dropped.")
        await asyncio.sleep(0.01)


@dataclass
class Crowd:
    """The players on one server."""

    server: Server
    options: Options
    tally: Tally = field(default_factory=Tally)
    players: list[Player] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    async def seat(self, count: int, games: tuple[str, ...], *, staggered: bool = False) -> None:
        """Put `count` players in races, two to a room.

        `staggered` cuts each first race short at random, so that from the start races end at
        the steady rate, and not all together.
        """
        dice = random.Random(0)
        for number in range(count // 2):
            turn = _from(lines(games), number)
            if staggered:
                first = next(turn)
                turn = itertools.chain([first.cut(dice.randint(1, len(first.moves)))], turn)
            self.tables.append(Table(self.tally, turn))
        racers = [racer for table in self.tables for racer in (table.host, table.guest)]
        await self.admit(racers, lambda racer: racer.playing)

    async def contenders(self, count: int, game: str) -> list[Contender]:
        """Players who have said hello, and will queue when given tickets."""
        players = [Contender(self.tally, game) for _ in range(count)]
        await self.admit(players, lambda player: isinstance(player, Contender) and player.token)
        return players

    async def admit(self, players: Sequence[Player], ready: Callable[[Player], object]) -> None:
        self.players += players
        for at in range(0, len(players), JOINING_AT_ONCE):
            await self._admit(players[at : at + JOINING_AT_ONCE], ready)

    async def _admit(self, players: Sequence[Player], ready: Callable[[Player], object]) -> None:
        await asyncio.gather(*(player.join(self.server.port) for player in players))
        await until(self.tally, "players to join", lambda: all(map(ready, players)))

    def race_flat_out(self) -> None:
        """The closed loop: each player moves as soon as the last move is acknowledged."""
        for player in self.players:
            player.eager = True
            player.move(time.perf_counter())

    @asynccontextmanager
    async def paced(self) -> AsyncIterator[None]:
        """The open loop: moves fall due on a fixed schedule, however the server is doing."""
        pacer = asyncio.create_task(self._pace())
        try:
            await asyncio.sleep(WARM_UP_S)
            yield
            if pacer.done():
                pacer.result()
        finally:
            pacer.cancel()

    async def _pace(self) -> None:
        # Shuffled, or opponents would always move in the same instant.
        players = random.Random(0).sample(self.players, len(self.players))
        step, due = self.options.period / len(players), time.perf_counter()
        now = due
        for player in itertools.cycle(players):
            due += step
            while due > now:
                await asyncio.sleep(0.001)
                now = time.perf_counter()
            if player.playing:
                player.move(due)

    @asynccontextmanager
    async def measured(self, name: str) -> AsyncIterator[Sample]:
        """Fills in the sample when the block ends: counts, CPU seconds and latencies in ms."""
        sample: Sample = {}
        tally = self.tally
        async with profiled(self.server, name, self.options.profile):
            moves, runs, cpu = tally.moves, tally.runs, self.server.cpu()
            del tally.latencies[:]
            began, own = time.perf_counter(), time.process_time()
            yield sample
            ended = time.perf_counter()
            sample["generator"] = 100 * (time.process_time() - own) / (ended - began)
            sample |= {part: spent - cpu[part] for part, spent in self.server.cpu().items()}
            sample |= {"moves": tally.moves - moves, "races": (tally.runs - runs) / 2}
            # A move that is still unanswered counts with the wait it has had so far.
            waits = [ended - due for p in self.players if p.playing for due in p.dues]
            latencies = sorted([*tally.latencies, *waits])
        tally.check()
        if not sample["moves"]:
            raise BenchError(f"No move was acknowledged in {name}. Raise --seconds.")
        sample |= {"seconds": ended - began, "dropped": tally.dropped}
        sample["rate"] = sample["moves"] / sample["seconds"]
        sample["cpu"] = sample["server"] + sample["redis"]
        for part in ("cpu", "server", "redis"):
            sample[f"{part}_us"] = 1e6 * sample[part] / sample["moves"]
        for label, share in (("p50", 0.5), ("p99", 0.99), ("p99.9", 0.999), ("max", 1)):
            sample[label] = 1000 * percentile(latencies, share)

    async def measure(self, name: str) -> Sample:
        async with self.measured(name) as sample:
            await asyncio.sleep(self.options.seconds)
        return sample


@asynccontextmanager
async def crowd_on(server: Server, options: Options) -> AsyncIterator[Crowd]:
    crowd = Crowd(server, options)
    # Our own collector's pauses would count as the server's latency.
    gc.collect()
    gc.disable()
    try:
        yield crowd
    finally:
        for player in crowd.players:
            player.hang_up()
        gc.enable()


def yardsticks(options: Options) -> list[str]:
    return ["echo", "Colyseus"] if options.colyseus and servers.node_js() else ["echo"]


@asynccontextmanager
async def playing(name: str, count: int, options: Options) -> AsyncIterator[tuple[Crowd, int]]:
    """Players ready to move, and the server's memory before they came.

    `name` is a yardstick's, a game's, or "Samedeal" for all the games at once.
    """
    games = (name,) if name in options.games else options.games
    kinds = {"echo": (servers.echo, EchoPlayer), "Colyseus": (servers.colyseus, ColyseusPlayer)}
    start = servers.running(kinds[name][0]()) if name in kinds else servers.samedeal()
    async with start as server, crowd_on(server, options) as crowd:
        empty = server.memory()
        if isinstance(server, Node):
            await crowd.seat(count, games, staggered=True)
        else:
            players = [kinds[name][1](crowd.tally, _from(lines(games), n)) for n in range(count)]
            await crowd.admit(players, lambda player: player.playing)
        yield crowd, empty


def _from(all_lines: Sequence[Line], first: int) -> Iterator[Line]:
    return (all_lines[number % len(all_lines)] for number in itertools.count(first))
