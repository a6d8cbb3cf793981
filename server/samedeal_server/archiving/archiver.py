"""Writing what has finished to the archive. Every node does, and a race may be written twice."""

import asyncio
import base64
from contextlib import suppress

import structlog

from samedeal_server import metrics
from samedeal_server.days import DAY_MS
from samedeal_server.errors import StoreUnavailable
from samedeal_server.feature import Feature, Task
from samedeal_server.races.shapes import Result
from samedeal_server.storage.archive.location import Location
from samedeal_server.storage.archive.shapes import ArchiveError, FinishedEvent, Mark, RaceFields
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store

_AT_A_TIME = 100
_LOOK_AGAIN_S = 1.0
_PATIENCE_S = 30
_FORGET_EVERY_MS = 600_000

log = structlog.get_logger()


class _State(Shape):
    mark: Mark
    is_due: bool


class _Taken(Shape):
    races: dict[str, RaceFields]
    events: Items[FinishedEvent]


class Archiver(Feature):
    def __init__(self, store: Store, keep_days: int | None) -> None:
        self._store = store
        self._keep_days = keep_days
        self._forget_at = 0
        self._problem: str | None = None

    def tasks(self) -> list[Task]:
        location = self._store.archive.location
        return [self._tend(location), self._write(location)] if location else []

    async def _tend(self, location: Location) -> None:
        """Apart from the writing, so that it goes on while the archive doesn't answer."""
        store = self._store
        while True:
            with suppress(StoreUnavailable):
                step = await store.call(
                    "archiving.queue.tend",
                    name=location.name,
                    process=store.link.redis_process,
                    most=_AT_A_TIME,
                )
                metrics.ARCHIVE_BACKLOG.set(step["waiting"])
                if step["more"]:
                    continue
            await asyncio.sleep(_LOOK_AGAIN_S)

    async def _write(self, location: Location) -> None:
        while True:
            await asyncio.sleep(_LOOK_AGAIN_S)
            try:
                while await self._write_some(location):
                    self._report(location, None)
            except StoreUnavailable:
                continue
            except ArchiveError as error:
                self._report(location, str(error))
            except Exception:
                # Play needs no archive, so this must not end the node.
                log.exception("archiving_failed")
            else:
                self._report(location, None)

    async def _write_some(self, location: Location) -> bool:
        """Returns whether there may be more to do."""
        store = self._store
        state = await store.fetch(_State, "archiving.queue.read_state")
        mark = state.mark
        if location.is_yet_to_be_made and not (state.is_due or mark.id):
            return False
        id = await store.archive.run(mark, lambda database: database.check(mark), _PATIENCE_S)
        if mark.id is None:
            mark = await store.fetch(Mark, "archiving.queue.bind", id=id, name=location.name)
        if state.is_due:
            await self._move(mark, location)
        return await self._forget_old(mark) or state.is_due

    async def _move(self, mark: Mark, location: Location) -> None:
        store = self._store
        taken = await store.fetch(_Taken, "archiving.queue.take", most=_AT_A_TIME)
        races = {race: fields for race, fields in taken.races.items() if _is_whole(race, fields)}
        items = {f"race:{race}": int(fields["ended_at"]) for race, fields in races.items()}
        items |= {f"event:{event.event}": event.ended_at for event in taken.events}
        try:
            writes = await store.archive.run(
                mark, lambda database: database.add(races, taken.events), _PATIENCE_S
            )
        except ArchiveError:
            await store.call("archiving.queue.give_back", items=items)
            raise
        await store.call(
            "archiving.queue.finish", id=mark.id, name=location.name, writes=writes, items=items
        )
        metrics.ARCHIVED.inc(len(items))

    async def _forget_old(self, mark: Mark) -> bool:
        """Returns whether more may be past its time."""
        store, now = self._store, self._store.now()
        if self._keep_days is None or now < self._forget_at:
            return False
        before = await store.exact_now() - self._keep_days * DAY_MS
        events = await store.archive.run(
            mark, lambda database: database.events_before(before), _PATIENCE_S
        )
        await store.call("archiving.queue.forget_events", events=events)
        more = await store.archive.run(
            mark, lambda database: database.forget(before, events), _PATIENCE_S
        )
        self._forget_at = now if more else now + _FORGET_EVERY_MS
        return more

    def _report(self, location: Location, problem: str | None) -> None:
        metrics.ARCHIVE_DOWN.set(problem is not None)
        if problem and problem != self._problem:
            log.warning("archive_lost", archive=location.name, cause=problem)
        elif self._problem and not problem:
            log.info("archive_back", archive=location.name)
        self._problem = problem


def _is_whole(race: str, fields: RaceFields) -> bool:
    """A damaged race stays in Redis and in the backlog, and doesn't hold up the others."""
    try:
        Result.model_validate_json(fields["result"])
        base64.b64decode(fields["record"])
        return bool(fields["mode"] and int(fields["ended_at"]))
    except (KeyError, ValueError) as error:
        log.error("archiving_failed", race=race, cause=f"it is damaged ({type(error).__name__})")
        return False
