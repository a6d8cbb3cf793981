"""What every node does all the time: renew its lease, sweep the deadlines and notice gaps."""

import asyncio
import time
from contextlib import suppress

from samedeal_server.storage.link import Unavailable

from .hall import Hall

# Also how late a deadline may be acted on. A late move is refused by its own time, not by this.
BEAT_S = 0.2
_HEALTHY_FOR_S = 2.0


class Heartbeat:
    def __init__(self, hall: Hall) -> None:
        self.begun = asyncio.Event()
        # Unfinished races in the whole store.
        self.races = 0
        self._hall = hall
        self._store = hall.store
        self._last_beat = 0.0

    @property
    def healthy(self) -> bool:
        recent = time.monotonic() - self._last_beat < _HEALTHY_FOR_S
        return recent and self._store.link.up and self._store.hints.up.is_set()

    async def keep_lease(self) -> None:
        seen = None
        while True:
            with suppress(Unavailable):
                beat = await self._store.lease()
                self._last_beat = time.monotonic()
                self.races = beat.races
                self.begun.set()
                # An outage counts as a gap too, since it moves the dailies' clocks.
                gaps = self._store.link.faults, self._store.hints.gaps, beat.down
                if beat.lapsed or gaps != seen:
                    seen = gaps
                    self._hall.recover()
            await asyncio.sleep(BEAT_S)

    async def sweep(self) -> None:
        await self.begun.wait()
        while True:
            with suppress(Unavailable):
                swept = await self._store.sweep()
                for race in swept.unsettled:
                    self._hall.settle(race)
                if swept.more:
                    continue
            await asyncio.sleep(BEAT_S)

    async def follow_primary(self) -> None:
        while True:
            await self._store.link.follow_primary()
            await asyncio.sleep(2 * BEAT_S)
