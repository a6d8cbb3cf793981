"""The archive as the event loop sees it: each job runs in a thread, and is waited for only so long.

SQLAlchemy is imported by the first job, so a server starts without waiting for it.
"""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from samedeal_server.errors import StartupError

from .location import Location
from .shapes import ArchiveError, Mark

if TYPE_CHECKING:
    from .database import Database

T = TypeVar("T")
Job = Callable[["Database"], T]

READ_PATIENCE_S = 5.0
_THREADS = 4


class Archive:
    def __init__(self, location: Location | None) -> None:
        #: None if this process was given no archive.
        self.location = location
        self._database: Database | None = None
        self._opening = threading.Lock()
        self._threads = asyncio.Semaphore(_THREADS)

    def check_is_there(self, mark: Mark) -> None:
        """What can be told without opening the archive. Raises `StartupError`."""
        if mark.id and (self.location is None or self.location.is_yet_to_be_made):
            raise StartupError(
                f"This store's finished races are in the archive {mark.name}, and "
                f"{f'{self.location.name} is missing' if self.location else 'none was given'}. "
                "Pass its --archive-url, restore a backup, or give those races up with "
                "samedeal-admin forget-archive."
            )

    async def run(self, mark: Mark, job: Job[T], patience_s: float | None) -> T:
        """Raises `ArchiveError`, also if this isn't the archive that the mark speaks of."""
        try:
            async with asyncio.timeout(patience_s):
                await self._threads.acquire()
                done: Future[T] = Future()
                done.set_running_or_notify_cancel()
                # Unlike an executor's, a daemon that a frozen database holds lets the process end.
                threading.Thread(target=self._work, args=(mark, job, done), daemon=True).start()
                result = asyncio.wrap_future(done)
                result.add_done_callback(self._thread_ended)
                return await asyncio.shield(result)
        except TimeoutError:
            raise ArchiveError(f"no answer in {patience_s:g} s") from None

    def close(self) -> None:
        """Only a file needs it, to have its log merged. A frozen server would never answer."""
        if self._database and self.location and self.location.file:
            self._database.close()

    def _thread_ended(self, result: "asyncio.Future[T]") -> None:
        self._threads.release()
        # Its caller may have left, and asyncio would log a failure that nobody saw.
        result.exception()

    def _work(self, mark: Mark, job: Job[T], done: Future[T]) -> None:
        try:
            done.set_result(self._run_checked(mark, job))
        except Exception as error:
            done.set_exception(error)

    def _run_checked(self, mark: Mark, job: Job[T]) -> T:
        from .database import Database
        from .engines import failing_as_archive_error

        if self.location is None:
            raise ArchiveError("this process was given no --archive-url")
        if mark.id and self.location.is_yet_to_be_made:
            raise ArchiveError("its file is missing")
        with failing_as_archive_error():
            with self._opening:
                database = self._database = self._database or Database(self.location)
            database.check(mark)
            return job(database)
