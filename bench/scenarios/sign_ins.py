"""The latency of moves while more people sign in than the node can check."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from bench.load import WARM_UP_S, playing
from bench.options import Options
from bench.report import BenchError, Figure

ADDED_P99_MS = 10.0
_PASSWORD = "a password for the bench"
_ANSWERS = {"signed_in": "signed in", "rate_limited": "told to wait"}


async def measure(options: Options) -> list[Figure]:
    """The quiet runs all come first, since a burst leaves a queue behind it."""
    runs = range(options.runs)
    async with playing("bobby", options.players // 10, options) as (crowd, _):
        url = f"ws://127.0.0.1:{crowd.server.port}/ws"
        await _register(url)
        async with crowd.paced():
            quiet = [await crowd.measure("sign_ins quiet") for _ in runs]
            async with _signing_in(url, options.signing_in) as answers:
                burst = [await crowd.measure("sign_ins burst") for _ in runs]
    if not answers["signed_in"] or answers.keys() - _ANSWERS.keys():
        raise BenchError(f"The sign-ins were answered with {dict(answers)}.")
    seconds = sum(sample["seconds"] for sample in burst)
    added = [during["p99"] - before["p99"] for before, during in zip(quiet, burst, strict=True)]
    return [
        *(
            Figure(f"{name}: acknowledgement, {key}", "ms", [sample[key] for sample in samples])
            for name, samples in (("quiet", quiet), ("burst", burst))
            for key in ("p50", "p99", "max")
        ),
        *(
            Figure(f"burst: {words}", "a second", [answers[kind] / seconds])
            for kind, words in _ANSWERS.items()
        ),
        Figure("p99 that the burst adds", "ms", added, ADDED_P99_MS),
    ]


async def _register(url: str) -> None:
    async with connect(url, proxy=None) as socket:
        await socket.send(json.dumps({"type": "hello", "protocol": 1}))
        await socket.send(_request("register"))
        if '"account"' not in str([await socket.recv() for _ in range(2)]):
            raise BenchError("The bench's account was refused.")


@asynccontextmanager
async def _signing_in(url: str, people: int) -> AsyncIterator[Counter[str]]:
    """Counts the kinds of answer that come while the block runs."""
    answers = Counter[str]()
    tasks = [asyncio.create_task(_keep_signing_in(url, answers)) for _ in range(people)]
    try:
        await asyncio.sleep(WARM_UP_S)
        answers.clear()
        yield answers
        for task in filter(asyncio.Task.done, tasks):
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_signing_in(url: str, answers: Counter[str]) -> None:
    async with connect(url, proxy=None, ping_interval=None, close_timeout=0) as socket:
        while True:
            await socket.send(_request("sign_in"))
            answer = json.loads(await socket.recv())
            answers[answer.get("code", answer["type"])] += 1
            if answer["type"] == "error":
                await asyncio.sleep(2)


def _request(kind: str) -> str:
    return json.dumps({"type": kind, "handle": "bench", "password": _PASSWORD})
