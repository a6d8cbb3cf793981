"""CPU for one move, and for the race's end, at an open table of 16 with a crowd watching."""

import asyncio
from functools import partial

from bench import open_table
from bench.load import until
from bench.open_table import SEATS, Sitter, Watcher
from bench.options import Options
from bench.report import Figure, Sample, interleaved, ratios
from bench.servers import Node, samedeal
from bench.wire import Tally
from samedeal_server.watching.view import rest_s

WATCHERS = 480
MOVE_MS, END_MS = 15.0, 300.0
# Linear, with room for the noise of two measurements.
GROWTH = 1.25


async def measure(options: Options) -> list[Figure]:
    few, many = min(WATCHERS, options.watchers // 2), options.watchers
    trials = {f"{size:,} watchers": partial(_race, size, options) for size in (few, many)}
    results = await interleaved(options.runs, trials)
    (few_name, small), (many_name, large) = results.items()
    figures = []
    for key, what, target in ("move", "one move", MOVE_MS), ("end", "the race's end", END_MS):
        growth = [ratio * few / many for ratio in ratios(large[key], small[key])]
        figures += [
            Figure(f"{few_name}: CPU for {what}", "ms", small[key], target),
            Figure(f"{many_name}: CPU for {what}", "ms", large[key]),
            Figure(f"CPU per watcher for {what}, {many:,} against {few:,}", "×", growth, GROWTH),
        ]
    return figures


def _cpu_ms(node: Node) -> float:
    return 1000 * sum(node.cpu().values())


async def _race(size: int, options: Options) -> Sample:
    """The moves are far enough apart that each is pushed by itself, which costs the most."""
    line, tally = open_table.longest_line(options.games[0]), Tally()
    moves = max(round(options.seconds / (rest_s(size) + 0.05)), 3)
    sitters = [Sitter(tally, line) for _ in range(SEATS)]
    async with samedeal() as node:
        code = await open_table.seat(node.port, sitters)
        await open_table.play(sitters, len(line.moves) - 2 - moves // SEATS)
        crowd = [Watcher(tally, code) for _ in range(size)]
        await open_table.connect_all(crowd, node.port)

        async def until_shown(boards: int) -> None:
            await until(tally, "the boards", lambda: all(one.boards >= boards for one in crowd))
            await asyncio.sleep(rest_s(size))

        await until_shown(SEATS)
        began = _cpu_ms(node)
        for number in range(moves):
            await open_table.play([sitters[number % SEATS]], 1)
            await until_shown(SEATS + number + 1)
        played = _cpu_ms(node)
        for sitter in sitters:
            sitter.stop()
        await until(tally, "the end", lambda: all(one.has_end for one in crowd))
        sample = {"move": (played - began) / moves, "end": _cpu_ms(node) - played}
    for client in *sitters, *crowd:
        client.hang_up()
    return sample
