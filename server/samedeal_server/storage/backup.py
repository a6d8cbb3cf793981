"""Backing up the embedded Redis with its archive, and restoring both."""

import asyncio
import re
import socket
import tempfile
from pathlib import Path
from typing import IO

from redis import Redis, RedisError

from samedeal_server.errors import StartupError
from samedeal_server.storage.archive.archive import Archive
from samedeal_server.storage.archive.copying import copy_archive
from samedeal_server.storage.archive.location import Location, sqlite_file
from samedeal_server.storage.archive.shapes import Mark
from samedeal_server.storage.embedded import backup_file
from samedeal_server.storage.embedded.binary import Release
from samedeal_server.storage.embedded.data_dir import DataDir
from samedeal_server.storage.embedded.server import (
    LoadError,
    end_orphan,
    loaded_redis,
    redis_on,
)

_BASE_FILE = "appendonly.aof.1.base.rdb"
# Redis sends a newline every second while it writes the snapshot.
_SILENCE_S = 60


async def back_up(data_dir: Path | None, archive: Location, target: Path) -> None:
    """Write the store as it is at one instant, whether or not a server is running on it."""
    directory = DataDir(data_dir)
    if directory.read_record().writer is None:
        raise StartupError(f"There is no Samedeal data in {directory.path}: pass --data-dir.")
    async with redis_on(directory) as redis_socket:
        await asyncio.to_thread(_save, directory, redis_socket, archive, target)


async def restore(data_dir: Path | None, archive: Location, source: Path) -> Path | None:
    """Replace the store, once Redis has loaded the snapshot. Returns where the old data went."""
    directory = DataDir(data_dir)
    with directory.claimed():
        await end_orphan(directory)
        with (
            directory.writing(),
            tempfile.TemporaryDirectory(prefix="restoring-", dir=directory.path) as staging,
        ):
            staged = DataDir(Path(staging))
            snapshot, archived = backup_file.unpack(source, staged.path)
            await _stage(source, snapshot, staged)
            if archived and archive.file == directory.archive:
                staged.archive.parent.mkdir(mode=0o700)
                archived.replace(staged.archive)
            elif archived:
                copy_archive(sqlite_file(archived), archive, Mark())
            return _swap(directory, staged)


def _swap(directory: DataDir, staged: DataDir) -> Path | None:
    replaced, archives = None, directory.archive.parent
    if any(directory.redis.iterdir()) or archives.exists():
        replaced = Path(tempfile.mkdtemp(prefix="replaced-", dir=directory.path))
        directory.redis.replace(replaced)
        if archives.exists():
            archives.replace(replaced / archives.name)
    directory.write_record(staged.read_record().writer)
    if staged.archive.exists():
        staged.archive.parent.replace(archives)
    # Last, since no server starts without it.
    staged.redis.replace(directory.redis)
    return replaced


async def _stage(source: Path, snapshot: Path, staged: DataDir) -> None:
    writer = _writer_of(source, snapshot)
    with staged.claimed():
        staged.append_only.mkdir()
        staged.manifest.write_text(f"file {_BASE_FILE} seq 1 type b\n")
        snapshot.replace(staged.append_only / _BASE_FILE)
        staged.write_record(writer)
        try:
            async with loaded_redis(staged):
                pass
        except LoadError as error:
            raise StartupError(
                f"{source} is damaged or cut short, so nothing was changed. Redis says: "
                f"{error.cause}."
            ) from None


def _writer_of(source: Path, snapshot: Path) -> Release:
    with snapshot.open("rb") as file:
        head = file.read(64)
    found = re.match(rb"(?:REDIS|VALKEY)\d+\xfa.(redis|valkey)-ver.(\d+)\.(\d+)", head, re.DOTALL)
    if found is None:
        raise StartupError(f"{source} is not a backup or a Redis snapshot, so nothing was changed.")
    return Release(found[1].decode().title(), (int(found[2]), int(found[3])))


def _save(directory: DataDir, redis_socket: Path, archive: Location, target: Path) -> None:
    """An earlier backup of the same name is replaced only by a whole one."""
    try:
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as drafts:
            parts = [Path(drafts, backup_file.SNAPSHOT)]
            parts[0].touch(mode=0o600)
            with parts[0].open("wb") as file:
                _download(redis_socket, file)
            # The archive is second, so it has every race that the snapshot has let go of.
            if (mark := _mark_in(redis_socket)).id:
                Archive(archive).check_is_there(mark)
                parts.append(Path(drafts, backup_file.ARCHIVE))
                copy_archive(archive, sqlite_file(parts[1]), mark)
            draft = Path(drafts, "backup")
            backup_file.pack(parts, draft)
            draft.replace(target)
        # Redis's own copy, which it would never read.
        (directory.redis / "dump.rdb").unlink(missing_ok=True)
    except OSError as error:
        raise StartupError(f"Can't back up to {target}: {error.strerror or error}.") from None
    except RedisError as error:
        raise StartupError(f"Can't back up to {target}: {error}") from None


def _mark_in(redis_socket: Path) -> Mark:
    """Not through a `Store`, which would upgrade the data that is to be backed up."""
    with Redis(unix_socket_path=str(redis_socket), decode_responses=True) as redis:
        return Mark.model_validate(redis.hgetall("sd:archive"))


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
