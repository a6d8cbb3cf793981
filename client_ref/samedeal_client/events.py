"""The stream of what happens to a client, for user interfaces."""

import asyncio
from collections import deque
from dataclasses import dataclass
from typing import Self, TypeAlias

from samedeal_protocol.messages import Message

BACKLOG = 1000


@dataclass(frozen=True, slots=True)
class Reconnecting:
    """The connection is lost, and the client is making another."""

    reason: str


@dataclass(frozen=True, slots=True)
class Reconnected:
    """The client is back, and its races, room and watch are current again."""

    server: str


Event: TypeAlias = Message | Reconnecting | Reconnected


class EventStream:
    """One reader's events. A reader that falls behind loses the oldest, never the newest."""

    def __init__(self) -> None:
        self._events: deque[Event] = deque(maxlen=BACKLOG)
        self._ready = asyncio.Event()
        self._end: Exception | None = None

    def put(self, event: Event) -> None:
        self._events.append(event)
        self._ready.set()

    def end(self, error: Exception | None) -> None:
        self._end = error or StopAsyncIteration()
        self._ready.set()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        while not self._events:
            if self._end:
                raise self._end
            self._ready.clear()
            await self._ready.wait()
        return self._events.popleft()
