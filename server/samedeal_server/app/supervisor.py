"""Runs several nodes on one listening socket, and replaces any that dies."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress

import structlog
from prometheus_client.multiprocess import mark_process_dead

from samedeal_server.app.settings import Settings
from samedeal_server.app.worker import METRICS_DIR_VARIABLE, READY, Orders
from samedeal_server.errors import StartupError

log = structlog.get_logger()

_FIRST_WAIT_S = 0.1
_LONGEST_WAIT_S = 5.0
# A worker that has lasted this long was healthy, so its successor starts without back-off.
_HEALTHY_AFTER_S = 10.0
_DRAIN_S = 4.3
_POLL_S = 0.02


async def supervise(
    settings: Settings,
    redis_url: str,
    sock: socket.socket,
    stop: asyncio.Event,
    ready: Callable[[], None],
) -> None:
    """Like a node's `serve`, for `settings.workers` of them. All must start for it to be ready."""
    orders = Orders(settings=settings, redis_url=redis_url, supervisor=os.getpid())
    with tempfile.TemporaryDirectory(prefix="samedeal-metrics-") as metrics_dir:
        places = [_Place(orders, sock, metrics_dir) for _ in range(settings.workers)]
        running = asyncio.create_task(_run(places, ready))
        stopping = asyncio.create_task(stop.wait())
        try:
            await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            running.cancel()
            stopping.cancel()
            await asyncio.wait([running, stopping])
            # While any process holds the socket, clients would queue instead of going elsewhere.
            sock.close()
            await asyncio.gather(*(place.vacate() for place in places))
        if not running.cancelled():
            running.result()


async def _run(places: list["_Place"], ready: Callable[[], None]) -> None:
    try:
        async with asyncio.TaskGroup() as starting:
            for place in places:
                starting.create_task(place.fill())
    except* StartupError as failures:
        raise failures.exceptions[0] from None
    ready()
    async with asyncio.TaskGroup() as keeping:
        for place in places:
            keeping.create_task(place.keep_filled())


class _Place:
    """The place of one worker, held by one process after another."""

    def __init__(self, orders: Orders, sock: socket.socket, metrics_dir: str) -> None:
        self._orders = orders
        self._sock = sock
        self._metrics_dir = metrics_dir
        self._worker: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    async def fill(self) -> None:
        """Start a worker, and return once it can deal."""
        channel = self._spawn()
        answer = b""
        with suppress(ConnectionError):
            orders = self._orders.model_dump_json().encode() + b"\n"
            await asyncio.get_running_loop().sock_sendall(channel, orders)
            answer = await asyncio.get_running_loop().sock_recv(channel, 4096)
        if answer != READY:
            raise StartupError(
                answer.decode(errors="replace").strip() or "A worker died while it was starting."
            )

    async def keep_filled(self) -> None:
        wait = _FIRST_WAIT_S
        while True:
            began = time.monotonic()
            if self._worker:
                process, channel = self._worker
                with suppress(ConnectionError):
                    await asyncio.get_running_loop().sock_recv(channel, 1)
                await self.vacate()
                log.error("worker_died", worker=process.pid, status=process.returncode)
            if time.monotonic() - began > _HEALTHY_AFTER_S:
                wait = _FIRST_WAIT_S
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT_S)
            try:
                await self.fill()
            except StartupError as error:
                await self.vacate()
                log.error("worker_start_failed", cause=str(error), next_try_s=wait)
            else:
                log.info("worker_replaced")

    async def vacate(self) -> None:
        """Let the worker drain, then end whatever is left of it and its children."""
        if self._worker is None:
            return
        process, channel = self._worker
        channel.close()
        deadline = time.monotonic() + _DRAIN_S
        while process.poll() is None and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_S)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        mark_process_dead(process.pid, self._metrics_dir)  # type: ignore[no-untyped-call]
        self._worker = None

    def _spawn(self) -> socket.socket:
        try:
            ours, theirs = socket.socketpair()
            with theirs:
                fds = [self._sock.fileno(), theirs.fileno()]
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "samedeal_server.app.worker", *map(str, fds)],
                    stdin=subprocess.DEVNULL,
                    env=os.environ | {METRICS_DIR_VARIABLE: self._metrics_dir},
                    pass_fds=fds,
                    # Ctrl-C reaches only the supervisor, which then knows that none has died.
                    start_new_session=True,
                )
        except OSError as error:
            raise StartupError(f"Can't start a worker: {error.strerror}.") from None
        ours.setblocking(False)
        self._worker = process, ours
        return ours
