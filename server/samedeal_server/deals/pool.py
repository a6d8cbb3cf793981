"""Child processes for work that is too slow for the event loop.

A process has one job at a time, so a job that raises, hangs or kills its process fails alone.
`concurrent.futures` can't end a single job, and `pebble` starts a job's clock only when a process
takes it, which a frozen process never does. So the pool is built on `subprocess` and asyncio.
"""

import asyncio
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

import structlog

from . import pool_process
from .pool_process import LENGTH, packed

log = structlog.get_logger()

Args = TypeVarTuple("Args")
Result = TypeVar("Result")
#: Is given each value that a job passes to `pool_process.report`.
OnReport = Callable[[Any], None]


class JobFailed(Exception):
    """A job gave no result. The pool has logged why."""


class Pool:
    """Up to `size` processes. One starts when a job finds none idle.

    All but one are stopped again once they have been idle for `spare_s`.
    """

    def __init__(self, size: int, spare_s: float = 60) -> None:
        self._places = asyncio.Semaphore(size)
        self._spare_s = spare_s
        self._processes: set[_Process] = set()
        # Each with the timer that will retire it. The latest is used first.
        self._idle: dict[_Process, asyncio.TimerHandle] = {}
        self._closed = False

    async def run(
        self,
        function: Callable[[*Args], Result],
        *args: *Args,
        limit_s: float,
        on_report: OnReport = lambda _: None,
    ) -> Result:
        """Return `function(*args)` from a child process, or raise `JobFailed`.

        The process imports the function's module, and the arguments and result are pickled.
        `limit_s` counts from when the job has its turn. Cancelling this call ends the job.
        """
        job, name = packed((function, args)), function.__name__
        async with self._places:
            try:
                async with asyncio.timeout(limit_s):
                    result: Result
                    result, failure = await self._exchange(job, on_report)
            except TimeoutError:
                log.warning("solver_timed_out", job=name, limit_s=limit_s)
                raise JobFailed(f"{name} took more than {limit_s} s") from None
            except (OSError, EOFError) as error:
                if not self._closed:
                    log.warning("solver_died", job=name, cause=str(error))
                raise JobFailed(f"{name} lost its process") from None
        if failure:
            log.error("solver_job_failed", job=name, exception=failure)
            raise JobFailed(f"{name} raised an exception")
        return result

    def close(self) -> None:
        """End every process. Jobs under way fail, and so do later ones."""
        self._closed = True
        for process in list(self._processes):
            self._stop(process)

    async def _exchange(self, job: bytes, on_report: OnReport) -> Any:
        process = self._take()
        try:
            answer = await process.exchange(job, on_report)
        except BaseException:
            self._stop(process)
            raise
        loop = asyncio.get_running_loop()
        self._idle[process] = loop.call_later(self._spare_s, self._retire, process)
        return answer

    def _take(self) -> "_Process":
        if self._closed:
            raise JobFailed("the pool is closed")
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            if process.alive:
                return process
            log.warning("solver_died", cause="it ended while idle")
            self._stop(process)
        self._processes.add(process := _Process())
        return process

    def _retire(self, process: "_Process") -> None:
        if len(self._idle) > 1:
            self._stop(process)

    def _stop(self, process: "_Process") -> None:
        if timer := self._idle.pop(process, None):
            timer.cancel()
        if process in self._processes:
            self._processes.remove(process)
            process.kill()


class _Process:
    def __init__(self) -> None:
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._child = subprocess.Popen(
                # -P keeps the operator's working directory out of the import path.
                [sys.executable, "-P", "-m", pool_process.__name__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                # A group of its own gets no Ctrl-C, which is for the node. And if the node dies
                # while the child is suspended, the kernel ends the orphaned group.
                process_group=0,
            )

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    async def exchange(self, job: bytes, on_report: OnReport) -> Any:
        self._streams = self._streams or await asyncio.open_connection(sock=self._socket)
        reader, writer = self._streams
        if not writer.is_closing():
            writer.write(job)
        try:
            while True:
                (length,) = LENGTH.unpack(await reader.readexactly(LENGTH.size))
                match pickle.loads(await reader.readexactly(length)):
                    case (report,):
                        on_report(report)
                    case answer:
                        return answer
        except asyncio.IncompleteReadError:
            raise EOFError("it ended during the job") from None

    def kill(self) -> None:
        self._child.kill()
        if self._streams:
            self._streams[1].close()
        asyncio.get_running_loop().run_in_executor(None, self._child.wait)
