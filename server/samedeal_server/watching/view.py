"""A node's one copy of something that is watched, kept as the frames that show it now."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Hashable, Iterable
from typing import TypeVar

from samedeal_server.background import Background
from samedeal_server.connection import Broadcast, Connection
from samedeal_server.refusals import Refusal

T = TypeVar("T")

_WATCHERS_A_TURN = 25


async def in_turns(watchers: Iterable[T]) -> AsyncIterator[T]:
    """Each of them, with a pause for players' moves after every few. Some may leave meanwhile."""
    for number, watcher in enumerate(list(watchers), 1):
        yield watcher
        if number % _WATCHERS_A_TURN == 0:
            await asyncio.sleep(0)


def rest_s(watchers: int) -> float:
    """The pause after a push, which keeps even a large crowd to a small part of the node."""
    return max(0.1, watchers / 5000)


class Watcher:
    """One connection's place in a view."""

    __slots__ = ("connection", "seen", "view")

    def __init__(self, view: "View", connection: Connection, seen: int | None = None) -> None:
        self.view = view
        self.connection = connection
        #: The view's version when it was last sent. None while its request awaits its answer.
        self.seen = seen
        view.watchers[self] = None

    def caught_up(self) -> None:
        """It has just been sent all that the view has."""

    def leave(self) -> None:
        self.view.remove(self)


class View(ABC):
    """A newer frame replaces the one under its key, so a watcher who is behind skips that one."""

    def __init__(self, background: Background) -> None:
        self.watchers: dict[Watcher, None] = {}
        self.version = 0
        #: Whether it has its last frame.
        self.ended = False
        self._background = background
        self._frames: dict[Hashable, tuple[int, bytes]] = {}
        # All that came after a version. Most watchers have seen the same one.
        self._since: dict[int, Broadcast] = {}
        self._reading = asyncio.Lock()
        self._stale = True
        self._push_due = False

    @abstractmethod
    async def _read(self, asker: Connection | None) -> None:
        """Read what is stored, and then `_put` each frame with no wait in between."""

    @abstractmethod
    def _lost(self, refusal: Refusal) -> None:
        """What the watchers were watching can no longer be read."""

    @abstractmethod
    def _close(self) -> None:
        """The last watcher has left."""

    def _put(self, key: Hashable, frame: bytes) -> None:
        if self._frames.get(key, (0, None))[1] != frame:
            self._frames.pop(key, None)
            self.version += 1
            self._frames[key] = self.version, frame
            self._since.clear()

    async def admit(self, watcher: Watcher) -> None:
        """Bring the view up to date for a new watcher, or refuse and let the watcher go."""
        try:
            await self._refresh(watcher.connection)
        except BaseException:
            watcher.leave()
            raise

    def begin(self, watcher: Watcher, seen: int) -> None:
        """Send what follows the answer to a watcher's request, which showed it version `seen`."""
        watcher.seen = seen
        if not self._send_to(watcher):
            self.push_soon()

    def remove(self, watcher: Watcher) -> None:
        if watcher in self.watchers:
            del self.watchers[watcher]
            if not self.watchers:
                self._close()

    def refresh_soon(self) -> None:
        self._stale = True
        self.push_soon()

    def push_soon(self) -> None:
        if not self._push_due:
            self._push_due = True
            self._background.start(f"view:{id(self)}", self._push_while_due)

    async def _refresh(self, asker: Connection | None) -> None:
        async with self._reading:
            if self._stale and not self.ended:
                self._stale = False
                try:
                    await self._read(asker)
                except BaseException:
                    self._stale = True
                    raise

    async def _push_while_due(self) -> None:
        while self._push_due and self.watchers:
            self._push_due = False
            try:
                await self._refresh(None)
            except Refusal as refusal:
                self._lost(refusal)
            async for watcher in in_turns(self.watchers):
                if watcher in self.watchers and not self._send_to(watcher):
                    self._push_due = True
            await asyncio.sleep(rest_s(len(self.watchers)))

    def _send_to(self, watcher: Watcher) -> bool:
        """False if it has yet to read what it was sent before."""
        seen = watcher.seen
        if seen is None:
            return True
        if seen < self.version:
            if watcher.connection.is_behind:
                return False
            if seen not in self._since:
                newer = [frame for version, frame in self._frames.values() if version > seen]
                self._since[seen] = Broadcast(newer)
            watcher.connection.broadcast(self._since[seen])
            watcher.seen = self.version
        watcher.caught_up()
        if self.ended:
            self.remove(watcher)
        return True
