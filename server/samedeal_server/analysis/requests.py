"""The request for an analysis: who may ask for how many, and answering when it is ready."""

import asyncio
from collections import defaultdict
from contextlib import closing

from samedeal_protocol import messages as m
from samedeal_server import metrics
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, Task, handles
from samedeal_server.players.quotas import Quota, Quotas
from samedeal_server.races.records import read_record, run_of
from samedeal_server.rates import Rate
from samedeal_server.refusals import Refusal, check_release_has
from samedeal_server.storage.store import Store

from .cache import Cache, RunId
from .field import read_field
from .jobs import Jobs, Progress

NEW_ANALYSES = Quota("analyses", "analyses", per_player=Rate(10, 0.05), per_address=Rate(50, 0.2))
MOST_QUEUED = 100
MOST_AWAITED = 16
_RETRY_MS = 10_000


class Analyses(Feature):
    def __init__(self, store: Store, cache: Cache, quotas: Quotas) -> None:
        self._store = store
        self._cache = cache
        self._quotas = quotas
        self._jobs = Jobs(cache)
        self._awaited: defaultdict[Connection, set[asyncio.Task[None]]] = defaultdict(set)

    def tasks(self) -> list[Task]:
        return [self._close_at_the_end()]

    def set_gauges(self) -> None:
        metrics.ANALYSES_QUEUED.set(len(self._jobs))

    @handles(m.GetAnalysis, access=Access.VISITORS, costly=True)
    async def get_analysis(self, connection: Connection, ask: m.GetAnalysis) -> m.Analysis | None:
        # This refuses a deal that is still secret, so it comes before the cache.
        record = await read_record(self._store, ask.race)
        check_release_has(record.game, record.mode)
        run = RunId.of(record, ask.player)
        if analysis := (await self._cache.read(run)).analysis:
            return await self._completed(analysis, record, ask)
        await self._admit(connection, run)

        def show(progress: Progress) -> None:
            connection.send(
                m.AnalysisProgress(race=record.race, player=ask.player, **progress._asdict())
            )

        job = self._jobs.add(run, record, show)

        async def when_ready() -> m.Analysis:
            return await self._completed(await asyncio.shield(job), record, ask)

        # The connection's other requests go on meanwhile.
        waiting = asyncio.create_task(connection.answer(ask, when_ready))
        self._awaited[connection].add(waiting)
        waiting.add_done_callback(self._awaited[connection].discard)
        waiting.add_done_callback(lambda _: self._jobs.leave(run, show))
        return None

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        for waiting in self._awaited.pop(connection, ()):
            waiting.cancel()

    async def _admit(self, connection: Connection, run: RunId) -> None:
        """Only an analysis that is new work counts against the quota."""
        if len(self._awaited[connection]) >= MOST_AWAITED:
            raise self._not_now(f"You are waiting for {MOST_AWAITED} analyses already")
        if run in self._jobs:
            return
        whose = connection.address, connection.asker.id if connection.asker else None
        await self._quotas.take(NEW_ANALYSES, *whose)
        if len(self._jobs) >= MOST_QUEUED:
            await self._quotas.give_back(NEW_ANALYSES, *whose)
            raise self._not_now("The server has too many runs to analyse")

    def _not_now(self, cause: str) -> Refusal:
        message = f"{cause}: try again in {_RETRY_MS // 1000} s."
        return Refusal(m.ErrorCode.RATE_LIMITED, message, retry_at=self._store.now() + _RETRY_MS)

    async def _completed(
        self, analysis: m.Analysis, record: m.Record, ask: m.GetAnalysis
    ) -> m.Analysis:
        """Add what the cache leaves out, since it can change: the players and the field."""
        opponent = analysis.opponent
        if opponent:
            other = record.runs[int(opponent.player.id)].player
            opponent = opponent.model_copy(update={"player": other})
        field = await read_field(self._store, record, run_of(record, ask.player).player)
        return analysis.model_copy(
            update={"ref": ask.ref, "player": ask.player, "opponent": opponent, "field": field}
        )

    async def _close_at_the_end(self) -> None:
        with closing(self._jobs):
            await asyncio.Future()
