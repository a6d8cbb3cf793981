"""Work that belongs to no connection, such as settling a race or dealing a room's next one."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from samedeal_server.errors import StoreUnavailable
from samedeal_server.refusals import Refusal

Work = Callable[[], Awaitable[object]]

log = structlog.get_logger()


class Background:
    """Any node may do such work, so it must be safe to repeat and to leave undone."""

    def __init__(self) -> None:
        self._running: dict[str, asyncio.Task[None]] = {}
        self._asked_again: dict[str, Work] = {}
        self._closed = False

    def start(self, name: str, work: Work) -> None:
        """`name` is KIND:SUBJECT. While work of that name runs, this follows only if it fails."""
        if name in self._running:
            self._asked_again[name] = work
        elif not self._closed:
            self._running[name] = asyncio.create_task(self._run(name, work))

    async def close(self) -> None:
        self._closed = True
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _run(self, name: str, work: Work) -> None:
        done = False
        try:
            await work()
            done = True
        except (Refusal, StoreUnavailable):
            # Another node did it, it is no longer wanted, or the recovery will ask for it again.
            pass
        except Exception:
            log.exception("background_work_failed", work=name.partition(":")[0])
        finally:
            del self._running[name]
            # Whoever asked meanwhile may have seen a later state than the one that was refused.
            if (again := self._asked_again.pop(name, None)) and not done:
                self.start(name, again)
