"""What distance costs a player: one play through a delaying relay, and simulated races."""

import asyncio
import itertools
import json
from random import Random
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from bench.lag_model import results_changed
from bench.options import Options
from bench.relay import relay
from bench.report import BenchError, Figure
from bench.servers import samedeal
from samedeal_protocol.games import Game, Run, get_game

ROUND_TRIPS_MS = (100, 200)
THINK_S = 0.1
SHARE_OF_DELAY, SHARE_OF_RESULTS = 5.0, 2.0
SIMULATED_FOR_EACH_RACE = 5


async def measure(options: Options) -> list[Figure]:
    figures = []
    async with samedeal() as node:
        for game in map(get_game, options.games):
            seeds = map("bench-lag-{}".format, itertools.count())
            seed, line = next((seed, line) for seed in seeds if (line := game.solve(seed)))
            runs = [
                await _at_each_delay(node.port, game, seed, line, n) for n in range(options.runs)
            ]
            for delay in ROUND_TRIPS_MS:
                added = [run[delay][0] - run[0][0] for run in runs]
                left = [abs(run[delay][1] - run[0][1]) for run in runs]
                shares = [100 * part / whole for part, whole in zip(left, added, strict=True)]
                name = f"{game.id} at {delay} ms"
                figures.append(Figure(f"{name}: delay added", "ms", added))
                figures.append(Figure(f"{name}: left in the result", "%", shares, SHARE_OF_DELAY))
            races = SIMULATED_FOR_EACH_RACE * options.races
            without, with_credit = results_changed(node.redis, game, races, 200, "bench-lag")
            name = f"{game.id}: results that 200 ms changes"
            figures.append(Figure(f"{name}, without credit", "%", [100 * without]))
            figures.append(Figure(name, "%", [100 * with_credit], SHARE_OF_RESULTS))
    return figures


async def _at_each_delay(
    port: int, game: Game, seed: str, line: list[str], run: int
) -> dict[int, tuple[int, int]]:
    """By round trip: the time that the line took on the race's clock, and on the run's own."""

    async def through_relay(delay: int) -> tuple[int, int]:
        async with (
            relay(port, delay, Random(f"{run}:{delay}")) as near,
            connect(f"ws://127.0.0.1:{near}/ws", proxy=None, max_queue=None) as socket,
        ):
            standing = await _play(socket, game, seed, line)
        return standing["time_ms"] + standing.get("lag_ms", 0), standing["time_ms"]

    delays = (0, *ROUND_TRIPS_MS)
    return dict(zip(delays, await asyncio.gather(*map(through_relay, delays)), strict=True))


async def _play(socket: ClientConnection, game: Game, seed: str, line: list[str]) -> Any:
    """Play as the clients do, waiting for an answer only when it brings a new card."""

    async def send(type: str, **fields: Any) -> None:
        await socket.send(json.dumps({"type": type, **fields}))

    async def receive(type: str, seq: int | None = None) -> Any:
        while True:
            frame = json.loads(await socket.recv())
            if frame["type"] == "error":
                raise BenchError(frame["message"])
            if frame["type"] == type and seq in (None, frame.get("seq")):
                return frame

    await send("hello", protocol=1)
    await receive("welcome")
    await send("practice", game=game.id, seed=seed)
    race, run = (await receive("board"))["race"], Run(game, seed)
    for seq, move in enumerate(line, 1):
        await asyncio.sleep(THINK_S)
        unseen = run.unseen
        run.play(move)
        await send("move", race=race, seq=seq, move=move)
        if run.unseen < unseen:
            await receive("moved", seq)
    return (await receive("race_end"))["standings"][0]
