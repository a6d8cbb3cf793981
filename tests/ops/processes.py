"""Watching the processes that a test started."""

import asyncio
import time

import psutil


async def until(condition, timeout=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        await asyncio.sleep(0.02)
    return value


def is_alive(process):
    """A zombie isn't: in a container, nothing may ever reap an orphan."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def until_gone(processes):
    await until(lambda: not any(map(is_alive, processes)))
