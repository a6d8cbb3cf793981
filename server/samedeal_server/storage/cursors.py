"""Going through the keys a step at a time, so that no script holds Redis for long."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

Call = Callable[[str, dict[str, Any]], Awaitable[Any]]


async def steps(call: Call, function: str, args: dict[str, Any]) -> AsyncIterator[Any]:
    """Each reply of a function that takes a `cursor` of Redis's SCAN and returns the next."""
    cursor = None
    while cursor != "0":
        step = await call(function, args | {"cursor": cursor or "0"})
        cursor = step["cursor"]
        yield step
