"""Waiting on a condition."""

import asyncio
import inspect
import time

PATIENCE_S = 30
_POLL_S = 0.02


def until(condition, what="a condition", patience_s=PATIENCE_S):
    """Block until `condition()` is true, and return its value."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {patience_s} s for {what}"
        time.sleep(_POLL_S)
    return value


async def eventually(condition, what="a condition", patience_s=PATIENCE_S):
    """Like `until`, but the event loop runs meanwhile, and `condition` may be async."""
    deadline = time.monotonic() + patience_s
    while True:
        value = condition()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        assert time.monotonic() < deadline, f"waited {patience_s} s for {what}"
        await asyncio.sleep(_POLL_S)


async def next_millisecond():
    """Stored times are whole milliseconds, so steps within one have no order."""
    began = time.time_ns() // 1_000_000
    while time.time_ns() // 1_000_000 == began:
        await asyncio.sleep(0)
