"""What every node does all the time: renew its lease, sweep the deadlines and notice gaps."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

from samedeal_server.errors import StoreUnavailable

from .shapes import Shape
from .stand_in import stand_in_when_busy
from .store import Store

# Also how late a deadline may be acted on. A late move is refused by its own time, not by this.
BEAT_S = 0.2
_HEALTHY_FOR_S = 2.0


class _Lease(Shape):
    now: int
    down: int
    lapsed: bool


class Heartbeat:
    def __init__(self, store: Store) -> None:
        self.begun = asyncio.Event()
        #: By Redis's clock. Unlike `Store.now`, it stands still while this node is paused.
        self.last_beat_at = 0
        self._store = store
        self._renewed_at = -math.inf

    def problems(self) -> list[str]:
        store = self._store
        up = store.batcher.up and store.notifications.up.is_set()
        healthy = up and time.monotonic() < self._renewed_at + _HEALTHY_FOR_S
        return [] if healthy else ["This node can't reach Redis."]

    async def keep_lease(self, recover: Callable[[], None]) -> None:
        """`recover` is called whenever this node may have missed something."""
        store, gaps_seen = self._store, None
        while True:
            with suppress(StoreUnavailable):
                lease = await self._renew()
                # An outage counts as a gap too, since it moves the clocks that it pauses.
                gaps = store.batcher.faults, store.notifications.gaps, lease.down
                if lease.lapsed or gaps != gaps_seen:
                    gaps_seen = gaps
                    recover()
            await asyncio.sleep(BEAT_S)

    async def _renew(self) -> _Lease:
        asked = time.monotonic()
        reply = await self._store.batcher.call("storage.nodes.renew_lease", {}, urgent=True)
        lease = _Lease.model_validate_json(reply)
        self._store.correct_clock(lease.now, asked)
        self.last_beat_at, self._renewed_at = lease.now, time.monotonic()
        self.begun.set()
        return lease

    async def cover_for_loop(self) -> None:
        await stand_in_when_busy(self._store, lambda: self._renewed_at)

    async def end_lease(self) -> None:
        await self._store.batcher.call("storage.nodes.end_lease", {}, urgent=True)

    async def sweep(self) -> None:
        await self.begun.wait()
        while True:
            with suppress(StoreUnavailable):
                if (await self._store.call("storage.deadlines.sweep"))["more"]:
                    continue
            await asyncio.sleep(BEAT_S)

    async def follow_primary(self) -> None:
        while True:
            await self._store.link.check_primary()
            await asyncio.sleep(2 * BEAT_S)
