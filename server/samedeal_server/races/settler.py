"""Settling the races that end. Any number of nodes may try one: the store takes the first."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from samedeal_server import metrics
from samedeal_server.background import Background
from samedeal_server.errors import StoreUnavailable
from samedeal_server.feature import Feature, Task, notified
from samedeal_server.refusals import Refusal
from samedeal_server.storage.shapes import Shape
from samedeal_server.storage.store import Store

from . import records
from .settlement import Contribution, work_out
from .shapes import RaceState
from .voiding import voiding_if_damaged

_COUNT_AGAIN_S = 0.25


class _Ended(Shape):
    race: RaceState | None = None


class Settler(Feature):
    def __init__(
        self,
        store: Store,
        background: Background,
        keep_days: int,
        contributions: Sequence[Contribution],
    ) -> None:
        self._store = store
        self._background = background
        self._keep_s = keep_days * 86400
        self._contributions = contributions

    def tasks(self) -> list[Task]:
        return [self._count_unfinished()]

    async def _count_unfinished(self) -> None:
        while True:
            with suppress(StoreUnavailable):
                metrics.RACES.set((await self._store.call("races.state.read_unfinished"))["count"])
            await asyncio.sleep(_COUNT_AGAIN_S)

    @notified("ended")
    def settle_soon(self, race: str) -> None:
        settle = partial(voiding_if_damaged, self._store, race, partial(self._settle, race))
        self._background.start(f"settle:{race}", settle)

    async def _settle(self, race: str) -> None:
        while state := await self._read_ended(race):
            record, result, runs = work_out(state, self._contributions)
            try:
                reply = await self._store.call(
                    "races.settlement.settle",
                    race=race,
                    record=records.pack(record),
                    result=result.model_dump_json(),
                    runs=[run.model_dump() for run in runs],
                    unplayed=state.is_unplayed,
                    keep_s=str(self._keep_s),
                )
            except Refusal:
                # Another race of one of these players has changed their rating since it was read.
                continue
            if reply["settled"]:
                metrics.RACES_SETTLED.labels(state.game, state.mode).inc()
            return

    async def _read_ended(self, race: str) -> RaceState | None:
        return (await self._store.fetch(_Ended, "races.settlement.read_ended", race=race)).race
