"""A solver in the test's own process, and the solver processes of a server."""

import asyncio
from contextlib import asynccontextmanager, suppress

import psutil

from samedeal_protocol.games import GAMES
from samedeal_server.deals.solver import Solver


@asynccontextmanager
async def running(service):
    task = asyncio.create_task(service.run())
    await asyncio.sleep(0)
    try:
        yield service
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


def running_solver(games=GAMES):
    return running(Solver(games))


def solvers_of(process):
    found = []
    for child in psutil.Process(process.pid).children():
        with suppress(psutil.NoSuchProcess):
            if "samedeal_server.deals.pool_process" in child.cmdline():
                found.append(child)
    return found
