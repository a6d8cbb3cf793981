"""The node's side of its solver process."""

import asyncio
import json
import sys
from contextlib import suppress
from typing import Any, NamedTuple

import structlog

log = structlog.get_logger()

_RESTART_S = 0.5


class Deal(NamedTuple):
    seed: str
    # A winning line with spaces between its moves, or None when a player chose the seed.
    solution: str | None


class Solver:
    def __init__(self) -> None:
        self._jobs: asyncio.Queue[tuple[bytes, asyncio.Future[Any]]] = asyncio.Queue()
        self._child: asyncio.subprocess.Process | None = None

    async def deal(self, game: str) -> Deal:
        return Deal(*await self._ask("deal", game))

    async def daily(self, game: str, secret: str, date: str) -> tuple[str, str]:
        seed, solution = await self._ask("daily", game, secret, date)
        return seed, solution

    async def house_run(self, game: str, seed: str, level: str) -> tuple[list[str], list[int]]:
        moves, times_ms = await self._ask("house", game, seed, level)
        return moves, times_ms

    async def _ask(self, *job: str) -> Any:
        answer = asyncio.get_running_loop().create_future()
        self._jobs.put_nowait((json.dumps(job).encode() + b"\n", answer))
        return await answer

    async def run(self) -> None:
        try:
            while True:
                job, answer = await self._jobs.get()
                while not answer.done():
                    line = await self._exchange(job)
                    if line and not answer.done():
                        answer.set_result(json.loads(line))
        finally:
            await self._stop()

    async def _exchange(self, job: bytes) -> bytes | None:
        if self._child is None:
            self._child = await asyncio.create_subprocess_exec(
                # -P keeps the operator's working directory out of the import path.
                *(sys.executable, "-P", "-m", f"{__package__}.solver_process"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=2**20,
                # Ctrl-C is for the node, which stops its child in turn.
                start_new_session=True,
            )
        assert self._child.stdin and self._child.stdout
        with suppress(OSError, RuntimeError):
            self._child.stdin.write(job)
            line = await self._child.stdout.readline()
            if line.endswith(b"\n"):
                return line
        log.warning("solver_died")
        await self._stop()
        await asyncio.sleep(_RESTART_S)
        return None

    async def _stop(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()
