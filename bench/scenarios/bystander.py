"""A bystander's acknowledgements beside one address that takes all that the limits allow."""

import asyncio
import random
import subprocess
import sys
from statistics import median
from time import perf_counter

from bench import open_table
from bench.hogs import ENDLESS, HOGS
from bench.load import until
from bench.open_table import SEATS, Sitter
from bench.options import Options
from bench.report import BenchError, Figure, note, percentile
from bench.servers import ROOT, Node, running, samedeal
from bench.wire import Tally

TIMES_IDLE = 2.0
_MOVES_A_SECOND = 25


async def measure(options: Options) -> list[Figure]:
    figures = []
    async with samedeal() as lifted:
        race = await _longest_race(lifted, options)
        lifted.process.terminate()
        for number, (name, hog) in enumerate(HOGS.items(), 2):
            note(f"  {name}: {hog.__doc__}")
            # A new node, so that each finds its bursts unspent and no backlog of the one before.
            async with running(limited := Node(lifted.redis_url, 1, limited=True)):
                arguments = name, f"192.0.2.{number}", str(options.hogs), race, str(limited.port)
                figures += await _beside(limited, name, arguments, options)
    return figures


async def _longest_race(node: Node, options: Options) -> str:
    """Sixteen runs of 5,000 moves; fewer in a quick run."""
    tally = Tally()
    sitters = [Sitter(tally, ENDLESS) for _ in range(min(max(options.hogs // 8, 2), SEATS))]
    await open_table.seat(node.port, sitters)
    await open_table.play(sitters, len(ENDLESS.moves))
    await until(tally, "the longest race", lambda: tally.runs == len(sitters))
    for sitter in sitters:
        sitter.hang_up()
    return sitters[0].race.decode()


async def _beside(
    node: Node, name: str, arguments: tuple[str, ...], options: Options
) -> list[Figure]:
    await node.supplied()
    tally = Tally()
    bystander, _ = pair = [Sitter(tally, ENDLESS) for _ in range(2)]
    await open_table.seat(node.port, pair)
    idle = await _acknowledgements(bystander, options.seconds / 4)
    command = [sys.executable, "-m", "bench.hogs", *arguments]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as hog:
        try:
            assert hog.stdout is not None
            await asyncio.to_thread(hog.stdout.readline)
            await _acknowledgements(bystander, options.seconds / 3)
            cpu_s, began = node.cpu()["server"], perf_counter()
            beside = await _acknowledgements(bystander, options.seconds / 2)
            busy = 100 * (node.cpu()["server"] - cpu_s) / (perf_counter() - began)
            if hog.poll() is not None:
                raise BenchError(f"The client `{name}` ended too soon.")
        finally:
            hog.kill()
    for sitter in pair:
        sitter.hang_up()
    return [
        Figure(f"{name}: median against idle", "×", [median(beside) / median(idle)], TIMES_IDLE),
        Figure(f"{name}: median", "ms", [1000 * median(beside)]),
        Figure(f"{name}: p99", "ms", [1000 * percentile(beside, 0.99)]),
        Figure(f"{name}: the node's CPU", "% of a core", [busy]),
    ]


async def _acknowledgements(bystander: Sitter, seconds: float) -> list[float]:
    """In an open loop, so that a stall counts once for each move that falls into it."""
    tally, ends = bystander.tally, perf_counter() + seconds
    del tally.latencies[:]
    while perf_counter() < ends:
        bystander.move(perf_counter())
        await asyncio.sleep(random.uniform(0, 2 / _MOVES_A_SECOND))
    await until(tally, "the bystander's moves", lambda: not bystander.dues)
    return sorted(tally.latencies)
