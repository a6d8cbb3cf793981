"""The latency of moves while more people sign in than the node can check."""

import asyncio
import json
from collections import Counter
from functools import partial

from websockets.asyncio.client import connect

from bench.load import playing
from bench.options import Options
from bench.report import BenchError, Figure, Sample, interleaved

ADDED_P99_MS = 10.0
_PASSWORD = "a password for the bench"


async def measure(options: Options) -> list[Figure]:
    trials = {"quiet": partial(_trial, 0, options)}
    trials["burst"] = partial(_trial, options.signing_in, options)
    results = await interleaved(options.runs, trials)
    quiet, burst = results["quiet"], results["burst"]
    added = [during - before for before, during in zip(quiet["p99"], burst["p99"], strict=True)]
    return [
        *(
            Figure(f"{name}: acknowledgement, {key}", "ms", result[key])
            for name, result in results.items()
            for key in ("p50", "p99", "max")
        ),
        Figure("burst: signed in", "a second", burst["signed_in"]),
        Figure("burst: told to wait", "a second", burst["rate_limited"]),
        Figure("p99 that the burst adds", "ms", added, ADDED_P99_MS),
    ]


async def _trial(people: int, options: Options) -> Sample:
    async with playing("bobby", options.players // 10, options) as (crowd, _):
        url, answers = f"ws://127.0.0.1:{crowd.server.port}/ws", Counter[str]()
        async with connect(url, proxy=None) as socket:
            await socket.send(json.dumps({"type": "hello", "protocol": 1}))
            await socket.send(_request("register"))
            if '"account"' not in str([await socket.recv() for _ in range(2)]):
                raise BenchError("The bench's account was refused.")
        burst = [asyncio.create_task(_keep_signing_in(url, answers)) for _ in range(people)]
        try:
            async with crowd.paced():
                answers.clear()
                sample = await crowd.measure(f"sign_ins {people}")
        finally:
            for task in burst:
                task.cancel()
            await asyncio.gather(*burst, return_exceptions=True)
    if people and (not answers["signed_in"] or answers.keys() - {"signed_in", "rate_limited"}):
        raise BenchError(f"The sign-ins were answered with {dict(answers)}.")
    kinds = "signed_in", "rate_limited"
    return sample | {kind: answers[kind] / sample["seconds"] for kind in kinds}


async def _keep_signing_in(url: str, answers: Counter[str]) -> None:
    async with connect(url, proxy=None) as socket:
        while True:
            await socket.send(_request("sign_in"))
            answer = json.loads(await socket.recv())
            answers[answer.get("code", answer["type"])] += 1
            if answer["type"] == "error":
                await asyncio.sleep(2)


def _request(kind: str) -> str:
    return json.dumps({"type": kind, "handle": "bench", "password": _PASSWORD})
