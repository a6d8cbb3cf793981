"""A real Redis run as the server's child, for when no --redis-url is given."""

import asyncio
import os
import re
import shlex
import signal
import socket
import subprocess
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import structlog

from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded.binary import find_redis, release_of
from samedeal_server.storage.embedded.data_dir import (
    DataDir,
    default_data_dir,
    remove_socket_dir,
    sign,
)
from samedeal_server.storage.embedded.repair import drop_trailing_zeros

__all__ = ["default_data_dir", "embedded_redis", "find_redis", "running_url"]

log = structlog.get_logger()

_POLL_S = 0.02
_WATCH_S = 0.2
_LONGEST_RESTART_WAIT_S = 10
_ORPHAN_PATIENCE_S = 3
# Every acknowledged write is already on disk, so a Redis that lingers can be killed.
_STOP_PATIENCE_S = 0.5

_OPTIONS = {
    "port": "0",
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "maxmemory-policy": "noeviction",
    "loglevel": "warning",
}


class LoadError(StartupError):
    def __init__(self, directory: DataDir, cause: str, checker: Path) -> None:
        repair = shlex.join(map(str, [checker, "--fix", directory.manifest]))
        super().__init__(
            f"Redis won't start on the data in {directory.path}, which is left as it was: "
            f"{cause} (see {directory.log.name} there). Restore a backup, or copy the directory "
            f"and drop all that follows the damage with: {repair}"
        )
        self.cause = cause


@asynccontextmanager
async def embedded_redis(data_dir: Path | None) -> AsyncIterator[str]:
    """Keep a Redis running on the directory, and give its URL."""
    directory = DataDir(data_dir)
    with directory.claimed():
        await end_orphan(directory)
        async with loaded_redis(directory) as redis:
            keeper = asyncio.create_task(redis.keep_running())
            try:
                yield _url(redis.socket)
            finally:
                keeper.cancel()
                await asyncio.wait([keeper])


def running_url(data_dir: Path | None) -> str:
    """The URL of the embedded Redis that is serving the directory now."""
    directory = DataDir(data_dir)
    path = running_socket(directory)
    if path is None:
        raise StartupError(
            f"No samedeal-server is running on the data directory {directory.path}: "
            "start it, or pass the --data-dir or --redis-url that it uses."
        )
    return _url(path)


def running_socket(directory: DataDir) -> Path | None:
    path = directory.read_record().socket
    return path if path and _ask(path, b"PING") else None


@asynccontextmanager
async def redis_on(directory: DataDir) -> AsyncIterator[Path]:
    """The socket of the server's Redis or, if none is running, of one started for the while."""
    if running := running_socket(directory):
        yield running
        return
    with directory.claimed():
        await end_orphan(directory)
        async with loaded_redis(directory) as redis:
            yield redis.socket


@asynccontextmanager
async def loaded_redis(directory: DataDir) -> AsyncIterator["_Redis"]:
    """A Redis that has loaded a directory which the caller has claimed."""
    writer = directory.read_record().writer
    program = await asyncio.to_thread(find_redis, writer)
    redis = _Redis(program, directory, directory.new_socket_path())
    try:
        directory.write_record(writer, redis.socket)
        await redis.start()
        yield redis
    finally:
        redis.stop()
        remove_socket_dir(redis.socket)


async def end_orphan(directory: DataDir) -> None:
    """Stop the Redis that a killed server left behind, so that two never share the files."""
    path = directory.read_record().socket
    began = time.monotonic()
    with directory.writing():
        while (lock := directory.lock_for_redis()) is None:
            waited = time.monotonic() - began
            pid = directory.redis_pid()
            if waited > 2 * _ORPHAN_PATIENCE_S:
                raise StartupError(
                    f"A Redis from an earlier run (pid {pid or 'unknown'}) still holds the data "
                    f"directory {directory.path} and won't stop: end it, and start again."
                )
            if waited > _ORPHAN_PATIENCE_S and pid:
                # It leads a process group, which holds any child that is rewriting the files.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(pid, signal.SIGKILL)
            elif path:
                await asyncio.to_thread(_ask, path, b"SHUTDOWN")
            await asyncio.sleep(_POLL_S)
        lock.close()
    if path:
        remove_socket_dir(path)


class _Redis:
    def __init__(self, program: Path, directory: DataDir, socket_path: Path) -> None:
        self.socket = socket_path
        self._program = program
        self._directory = directory
        self._process: subprocess.Popen[bytes] | None = None

    async def start(self) -> None:
        """Return once the data is loaded, however long that takes."""
        directory = self._directory
        directory.check_nothing_is_missing()
        self._process = process = self._spawn()
        while await asyncio.to_thread(_ask, self.socket, b"PING") != b"+PONG\r\n":
            if process.poll() is not None:
                checker = self._program.name.replace("-server", "-check-aof")
                raise LoadError(directory, self._last_words(), self._program.with_name(checker))
            await asyncio.sleep(_POLL_S)
        writer = await asyncio.to_thread(release_of, self._program)
        directory.write_record(writer, self.socket)

    async def keep_running(self) -> None:
        while True:
            while self._process and self._process.poll() is None:
                await asyncio.sleep(_WATCH_S)
            status = self._process.returncode if self._process else None
            log.error("embedded_redis_died", status=status)
            wait = _WATCH_S
            while not await self._restarted():
                await asyncio.sleep(wait)
                wait = min(2 * wait, _LONGEST_RESTART_WAIT_S)
            log.info("embedded_redis_restarted")

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_STOP_PATIENCE_S)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    async def _restarted(self) -> bool:
        self.stop()
        try:
            await self.start()
        except (StartupError, OSError) as error:
            log.error("embedded_redis_start_failed", cause=str(error))
            return False
        return True

    def _spawn(self) -> subprocess.Popen[bytes]:
        directory = self._directory
        options = _OPTIONS | {"unixsocket": str(self.socket), "dir": str(directory.redis)}
        words = [word for name, value in options.items() for word in (f"--{name}", value)]
        with directory.writing():
            lock = directory.lock_for_redis()
            if lock is None:
                raise StartupError(f"Another Redis still holds {directory.path}.")
            with lock:
                drop_trailing_zeros(directory)
                if directory.log.exists():
                    directory.log.replace(directory.log.with_suffix(".log.1"))
                with directory.log.open("ab") as output:
                    try:
                        process = subprocess.Popen(
                            [self._program, *words],
                            stdin=subprocess.DEVNULL,
                            stdout=output,
                            stderr=output,
                            pass_fds=[lock.fileno()],
                            # Ctrl-C must reach only the server, which needs Redis to drain.
                            start_new_session=True,
                        )
                    except OSError as error:
                        raise StartupError(
                            f"Can't run {self._program}: {error.strerror}."
                        ) from None
                self._process = process
                sign(lock, process.pid)
        return process

    def _last_words(self) -> str:
        lines = self._directory.log.read_text(errors="replace").strip().splitlines()
        warnings = [found[1] for line in lines if (found := re.search(r"\.\d{3} # (.*)", line))]
        return (warnings or lines or ["it gave no reason"])[-1].strip().rstrip(".")


def _url(path: Path) -> str:
    return f"unix://{quote(os.fsencode(path))}"


def _ask(path: Path, command: bytes) -> bytes | None:
    """The start of Redis's reply, or None if nothing answers."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(1)
            connection.connect(str(path))
            connection.sendall(command + b"\r\n")
            return connection.recv(256)
    except OSError:
        return None
