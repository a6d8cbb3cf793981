"""A node's queue of analyses. It makes one at a time, and none that another node is making."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from samedeal_protocol import messages as m
from samedeal_server import metrics
from samedeal_server.deals.pool import JobFailed, Pool
from samedeal_server.errors import StoreUnavailable
from samedeal_server.refusals import Refusal

from .cache import Cache, RunId
from .work import analyse_run

# Many times an analysis's CPU time, since it has only what play leaves over.
_JOB_S = 120
# How often progress is passed on, to those who wait and to other nodes.
_PROGRESS_S = 0.25
_QUEUED = "queued"


class Progress(NamedTuple):
    stage: str
    percent: int
    #: While it is queued: how many come first.
    ahead: int | None = None


Listener = Callable[[Progress], None]


@dataclass(eq=False)
class _Job:
    progress: Progress
    listeners: list[Listener] = field(default_factory=list)
    task: asyncio.Task[m.Analysis] = field(init=False)

    def tell(self, progress: Progress) -> None:
        if progress != self.progress:
            self.progress = progress
            for listener in self.listeners:
                listener(self.progress)

    def advance(self, stage: str, percent: int) -> None:
        """The figure never falls, even if the work starts again after another node's death."""
        self.tell(Progress(stage, max(percent, self.progress.percent)))


class Jobs:
    def __init__(
        self,
        cache: Cache,
        work: Callable[[m.Record, int], m.Analysis] = analyse_run,
    ) -> None:
        self._cache = cache
        self._work = work
        self.limit_s = _JOB_S
        # A pool of its own, so that dealing never waits behind it.
        self._pool = Pool(1)
        self._turn = asyncio.Lock()
        self._jobs: dict[RunId, _Job] = {}
        # Those that have the turn or wait for it, in that order.
        self._line: list[_Job] = []

    def __len__(self) -> int:
        return len(self._jobs)

    def __contains__(self, run: RunId) -> bool:
        return run in self._jobs

    def add(self, run: RunId, record: m.Record, listener: Listener) -> asyncio.Task[m.Analysis]:
        """Join the run's job, or start it. Its task is shared, so await it only under a shield."""
        if (job := self._jobs.get(run)) is None:
            job = self._jobs[run] = _Job(Progress(_QUEUED, 0, len(self._line)))
            job.task = asyncio.create_task(self._finish(run, job, record))
            job.task.add_done_callback(lambda _: self._forget(run, job))
        job.listeners.append(listener)
        listener(job.progress)
        return job.task

    def leave(self, run: RunId, listener: Listener) -> None:
        """A job that nobody waits for is dropped, unless it has begun: they may be reloading."""
        job = self._jobs.get(run)
        if job and listener in job.listeners:
            job.listeners.remove(listener)
            if not job.listeners and job.progress.ahead:
                job.task.cancel()
                del self._jobs[run]

    def close(self) -> None:
        for job in self._jobs.values():
            job.task.cancel()
        self._pool.close()

    def _forget(self, run: RunId, job: _Job) -> None:
        if self._jobs.get(run) is job:
            del self._jobs[run]
        if not job.task.cancelled():
            # A failure has been logged, and asyncio needn't do so again if nobody waited.
            job.task.exception()

    async def _finish(self, run: RunId, job: _Job, record: m.Record) -> m.Analysis:
        while True:
            analysis = await self._take_turn(run, job, record) or await self._follow(run, job)
            if analysis:
                return analysis

    async def _take_turn(self, run: RunId, job: _Job, record: m.Record) -> m.Analysis | None:
        """None if another node is making it."""
        self._line.append(job)
        self._tell_places()
        try:
            async with self._turn:
                state = await self._cache.claim(run, self.limit_s)
                if state.packed or state.node:
                    return state.analysis
                return await self._make(run, job, record)
        finally:
            self._line.remove(job)
            self._tell_places()

    def _tell_places(self) -> None:
        for ahead, job in enumerate(self._line):
            if job.progress.stage == _QUEUED:
                job.tell(job.progress._replace(ahead=ahead))

    async def _follow(self, run: RunId, job: _Job) -> m.Analysis | None:
        """Wait for the other node. None if it has failed or died."""
        while (state := await self._cache.read(run)).node:
            job.advance(state.stage, state.percent)
            await asyncio.sleep(_PROGRESS_S)
        return state.analysis

    async def _make(self, run: RunId, job: _Job, record: m.Record) -> m.Analysis:
        reports: list[tuple[str, int]] = []
        passing_on = asyncio.create_task(self._pass_on(run, job, reports))
        try:
            analysis = await self._pool.run(
                self._work, record, run.number, limit_s=self.limit_s, on_report=reports.append
            )
        except JobFailed:
            metrics.ANALYSES.labels("failed").inc()
            await self._cache.release(run)
            message = "The analysis of this run failed, or took too long. You can ask for it again."
            raise Refusal(m.ErrorCode.ANALYSIS_FAILED, message) from None
        finally:
            passing_on.cancel()
        metrics.ANALYSES.labels("made").inc()
        # Those who have waited get their answer even if it can't be kept.
        with suppress(Refusal, StoreUnavailable):
            await self._cache.keep(run, analysis)
        return analysis

    async def _pass_on(self, run: RunId, job: _Job, reports: list[tuple[str, int]]) -> None:
        while True:
            await asyncio.sleep(_PROGRESS_S)
            if reports:
                latest = reports[-1]
                reports.clear()
                job.advance(*latest)
                with suppress(Refusal, StoreUnavailable):
                    await self._cache.set_progress(run, *latest)
