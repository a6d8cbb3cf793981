"""What a node asks of its solver processes: proved deals, dailies and house runs."""

import asyncio
import hmac
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import NamedTuple

from samedeal_protocol.games import GAMES, Game, house_run
from samedeal_protocol.messages import ErrorCode
from samedeal_server.refusals import Refusal

from .pool import JobFailed, Pool
from .proof import prove

# A request holds up its connection, and clients take ten silent seconds for a dead server.
REQUEST_PATIENCE_S = 7.5

# For one job. Nobody waits on a particular seed of the supply, so it may take longer.
_REQUEST_JOB_S = 6.0
_SUPPLY_JOB_S = 20.0
# The supply's two refills, a slow game's waiting players and its daily still leave one free.
_PROCESSES = 5


class Deal(NamedTuple):
    seed: str
    # A winning line with spaces between its moves, or None when a player chose the seed.
    solution: str | None


class Solver:
    """A job is one seed or one house run, which bounds its time however rare a win is."""

    def __init__(self, games: Mapping[str, Game] = GAMES) -> None:
        self._games = games
        self._pool = Pool(_PROCESSES)
        # For each daily that isn't found yet, so that asking again carries on the search.
        self._daily_seeds_tried: Counter[tuple[str, str, str]] = Counter()

    async def run(self) -> None:
        """Wait to be cancelled, and then end the solver processes."""
        try:
            await asyncio.Future()
        finally:
            self._pool.close()

    async def try_seed(self, game: str) -> tuple[Deal | None, float]:
        """A random seed's deal if it was proved, and the seconds of CPU spent. Or `JobFailed`."""
        seed = secrets.token_hex(32)
        proof = await self._pool.run(prove, self._games[game], seed, limit_s=_SUPPLY_JOB_S)
        return Deal(seed, proof.solution) if proof.solution else None, proof.cpu_s

    async def deal(self, game: str) -> Deal:
        """A proved deal from outside the supply."""
        async with _or_unavailable("prove a deal"):
            while True:
                deal, _ = await self.try_seed(game)
                if deal:
                    return deal

    async def daily(self, game: str, secret: str, date: str) -> tuple[str, str]:
        """The first seed of the day's series that the solver wins, and its winning line."""
        daily, tried = (game, secret, date), self._daily_seeds_tried
        async with _or_unavailable("prove the daily"):
            attempt = tried[daily]
            while True:
                text = f"daily:{game}:{date}:{attempt}"
                seed = hmac.digest(secret.encode(), text.encode(), "sha256").hex()
                attempt += 1
                try:
                    proof = await self._pool.run(
                        prove, self._games[game], seed, limit_s=_REQUEST_JOB_S
                    )
                except JobFailed:
                    # A seed that breaks the solver is skipped, or that day would have no daily.
                    tried[daily] = attempt
                    raise
                if proof.solution:
                    del tried[daily]
                    return seed, proof.solution
                tried[daily] = attempt

    async def house_run(self, game: str, seed: str, level: str) -> tuple[list[str], list[int]]:
        async with _or_unavailable("prepare the house's run"):
            return await self._pool.run(
                house_run, self._games[game], seed, level, limit_s=_REQUEST_JOB_S
            )


@asynccontextmanager
async def _or_unavailable(task: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(REQUEST_PATIENCE_S):
            yield
    except (JobFailed, TimeoutError):
        message = f"The server couldn't {task} just now: try again."
        raise Refusal(ErrorCode.UNAVAILABLE, message) from None
