"""Snapshots of the embedded store, as ordinary RDB files that any Redis can take over."""

import asyncio
import os
import re
import shutil
import socket
import tempfile
from pathlib import Path
from typing import IO

from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded.binary import Release
from samedeal_server.storage.embedded.data_dir import DataDir
from samedeal_server.storage.embedded.server import (
    LoadError,
    end_orphan,
    loaded_redis,
    running_socket,
)

_BASE_FILE = "appendonly.aof.1.base.rdb"
# Redis sends a newline every second while it writes the snapshot.
_SILENCE_S = 60


async def back_up(data_dir: Path | None, target: Path) -> None:
    """Write the store as it is at one instant, whether or not a server is running on it."""
    directory = DataDir(data_dir)
    if directory.read_record().writer is None:
        raise StartupError(f"There is no Samedeal data in {directory.path}: pass --data-dir.")
    if running := running_socket(directory):
        await asyncio.to_thread(_save, directory, running, target)
        return
    with directory.claimed():
        await end_orphan(directory)
        async with loaded_redis(directory) as redis:
            await asyncio.to_thread(_save, directory, redis.socket, target)


async def restore(data_dir: Path | None, source: Path) -> Path | None:
    """Replace the store, once Redis has loaded the snapshot. Returns where the old data went."""
    writer = _writer_of(source)
    directory = DataDir(data_dir)
    with directory.claimed():
        await end_orphan(directory)
        with (
            directory.writing(),
            tempfile.TemporaryDirectory(prefix="restoring-", dir=directory.path) as staging,
        ):
            staged = DataDir(Path(staging))
            await _stage(source, writer, staged)
            replaced = None
            if any(directory.redis.iterdir()):
                replaced = Path(tempfile.mkdtemp(prefix="replaced-", dir=directory.path))
                directory.redis.replace(replaced)
            directory.write_record(staged.read_record().writer)
            staged.redis.replace(directory.redis)
            return replaced


async def _stage(source: Path, writer: Release, staged: DataDir) -> None:
    with staged.claimed():
        staged.append_only.mkdir()
        staged.manifest.write_text(f"file {_BASE_FILE} seq 1 type b\n")
        with source.open("rb") as snapshot, (staged.append_only / _BASE_FILE).open("wb") as base:
            shutil.copyfileobj(snapshot, base)
            _flush(base)
        staged.write_record(writer)
        try:
            async with loaded_redis(staged):
                pass
        except LoadError as error:
            raise StartupError(
                f"{source} is damaged or cut short, so nothing was changed. Redis says: "
                f"{error.cause}."
            ) from None


def _writer_of(snapshot: Path) -> Release:
    try:
        with snapshot.open("rb") as file:
            head = file.read(64)
    except OSError as error:
        raise StartupError(f"Can't read {snapshot}: {error.strerror}.") from None
    found = re.match(rb"(?:REDIS|VALKEY)\d+\xfa.(redis|valkey)-ver.(\d+)\.(\d+)", head, re.DOTALL)
    if found is None:
        raise StartupError(
            f"{snapshot} is not a backup (a Redis snapshot), so nothing was changed."
        )
    return Release(found[1].decode().title(), (int(found[2]), int(found[3])))


def _save(directory: DataDir, redis_socket: Path, target: Path) -> None:
    """An earlier backup of the same name is replaced only by a whole one."""
    try:
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as drafts:
            draft = Path(drafts, "snapshot")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                _download(redis_socket, file)
                _flush(file)
            draft.replace(target)
        # Redis's own copy, which it would never read.
        (directory.redis / "dump.rdb").unlink(missing_ok=True)
    except OSError as error:
        raise StartupError(f"Can't back up to {target}: {error.strerror or error}.") from None


def _download(redis_socket: Path, file: IO[bytes]) -> None:
    """Ask as a replica does: Redis forks, and goes on serving."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(_SILENCE_S)
        connection.connect(str(redis_socket))
        connection.sendall(b"SYNC\r\n")
        with connection.makefile("rb") as reply:
            while (header := reply.readline()) == b"\n":
                pass
            if not header.startswith(b"$"):
                answer = header.decode(errors="replace").strip("-\r\n") or "nothing"
                raise OSError(f"Redis answered {answer}")
            left = int(header[1:])
            while left:
                chunk = reply.read(min(left, 1 << 20))
                if not chunk:
                    raise OSError("Redis stopped in the middle of the snapshot")
                left -= file.write(chunk)


def _flush(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
