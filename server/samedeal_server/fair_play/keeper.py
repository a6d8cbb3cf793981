"""Keeping each player's signals as their races settle."""

from contextlib import closing

import structlog
from pydantic import Json

from samedeal_protocol.messages import Record
from samedeal_server.deals.pool import JobFailed, Pool
from samedeal_server.feature import Feature, Task
from samedeal_server.races import records
from samedeal_server.races.stream import SettledRace, consume
from samedeal_server.storage.shapes import Shape
from samedeal_server.storage.store import Store

from .judgement import RECENT_RUNS
from .signals import Attempt, Signals, is_judged, needs_replaying, signals_of

_REPLAY_LIMIT_S = 60
_HOLD_S = 120
# A race that has waited this long isn't replayed, so that a backlog can't grow for ever.
_LONGEST_WAIT_MS = 3_600_000

log = structlog.get_logger()


class _Race(Shape):
    has_people: bool = False
    earlier: Json[list[Attempt]] = []  # noqa: RUF012


class SignalKeeper(Feature):
    def __init__(self, store: Store, keep_days: int) -> None:
        self._store = store
        self._keep_s = str(keep_days * 86400)
        # A pool of its own, so that dealing never waits behind it.
        self._pool = Pool(1)

    def tasks(self) -> list[Task]:
        return [self._follow_races()]

    async def _follow_races(self) -> None:
        with closing(self._pool):
            await consume(self._store, "fair_play", self.keep, _HOLD_S)

    async def keep(self, settled: SettledRace) -> None:
        if not is_judged(settled.mode):
            return
        race = await self._store.fetch(_Race, "fair_play.signals.read_race", race=settled.race)
        if not race.has_people:
            return
        record, _ = await records.read_even_sealed(self._store, settled.race)
        found = await self._signals_of(record, settled.ended_at)
        stored = {}
        for player, signals in found.items():
            signals.earlier = race.earlier
            if signals.is_worth_keeping:
                stored[player] = signals.model_dump_json(exclude_defaults=True)
        if stored:
            await self._store.call(
                "fair_play.signals.keep",
                race=settled.race,
                signals=stored,
                most=RECENT_RUNS,
                keep_s=self._keep_s,
            )

    async def _signals_of(self, record: Record, ended_at: int) -> dict[str, Signals]:
        if not needs_replaying(record):
            return signals_of(record)
        if self._store.now() - ended_at > _LONGEST_WAIT_MS:
            log.warning("fair_play_skipped", race=record.race, cause="it waited for over an hour")
            return {}
        try:
            return await self._pool.run(signals_of, record, limit_s=_REPLAY_LIMIT_S)
        except JobFailed as failure:
            log.warning("fair_play_skipped", race=record.race, cause=str(failure))
            return {}
