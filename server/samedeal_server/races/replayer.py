"""Playing logs again. A long one goes to a child process, so that it holds up nobody's moves."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing
from time import process_time
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from samedeal_protocol.games import UNDO, MoveError, Run
from samedeal_protocol.messages import ErrorCode
from samedeal_server.connection import Connection
from samedeal_server.deals.pool import JobFailed, Pool
from samedeal_server.feature import Feature, Task
from samedeal_server.refusals import Refusal

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

# This many moves take about as long as handing them over would: a millisecond, or 7 in Spider.
_MOST_IN_PLACE = 300
_MOVES_AN_UNDO = 15
_PROCESSES, _LIMIT_S = 2, 20


class Replayer(Feature):
    def __init__(self) -> None:
        self._pool = Pool(_PROCESSES)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def tasks(self) -> list[Task]:
        return [self._keep_pool()]

    async def _keep_pool(self) -> None:
        with closing(self._pool):
            await asyncio.Future()

    async def play_on(self, asker: Connection | None, run: Run, moves: Sequence[str]) -> Run:
        """The run after these moves, or `MoveError`. Don't use `run` again: it may be changed."""
        return await self.call(asker, moves, _played_on, run, moves)

    async def call(
        self,
        asker: Connection | None,
        moves: Sequence[str],
        function: Callable[[*Args], Result],
        *args: *Args,
    ) -> Result:
        """`function(*args)`, which plays about these moves. A child's time is `asker`'s to pay."""
        if len(moves) + _MOVES_AN_UNDO * moves.count(UNDO) <= _MOST_IN_PLACE:
            return function(*args)
        # An address has one job in the queue at a time, so that addresses take turns.
        async with self._turns.setdefault(asker.address if asker else "", asyncio.Lock()):
            try:
                result, cpu_s = await self._pool.run(_timed, function, args, limit_s=_LIMIT_S)
            except JobFailed:
                message = "The server couldn't replay that run just now: try again."
                raise Refusal(ErrorCode.UNAVAILABLE, message) from None
        if asker:
            asker.charge(cpu_s)
        if isinstance(result, MoveError):
            raise result
        return result


def _played_on(run: Run, moves: Sequence[str]) -> Run:
    for move in moves:
        if move == UNDO:
            run.undo()
        else:
            run.play(move)
    return run


def _timed(
    function: Callable[[*Args], Result], args: tuple[*Args]
) -> tuple[Result | MoveError, float]:
    began = process_time()
    try:
        return function(*args), process_time() - began
    except MoveError as error:
        return error, process_time() - began
