"""The data directory: its two locks, the record of who wrote it, and the socket's place.

server.lock    held by the server; one server per directory
redis.lock     held by the Redis process itself, so it tells of one that outlived its server
redis.json     the release that wrote the data, and the socket's path
redis.log      Redis's warnings since it last started
redis/         private: the append-only files and, if its path is short enough, the socket
archive/       private: the SQLite archive, from the first finished race on
"""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs
from pydantic import BaseModel, ValidationError

from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded.binary import Release

# The kernel allows 104 bytes on macOS and 108 on Linux.
_LONGEST_SOCKET_PATH = 100
_SOCKET_NAME = "redis.sock"
_SOCKET_DIR_PREFIX = "samedeal-redis-"


def default_data_dir() -> Path:
    return platformdirs.user_data_path("samedeal")


class Record(BaseModel):
    writer: Release | None = None
    socket: Path | None = None
    # Whose socket that is: a copy of the directory must not take the original's for its own.
    inode: tuple[int, int] | None = None


class DataDir:
    def __init__(self, path: Path | None) -> None:
        self.path = (path or default_data_dir()).expanduser().absolute()
        self.redis = self.path / "redis"
        self.archive = self.path / "archive" / "archive.sqlite"
        self.log = self.path / "redis.log"
        self.append_only = self.redis / "appendonlydir"
        self.manifest = self.append_only / "appendonly.aof.manifest"
        self._record = self.path / "redis.json"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Create the directory if need be, and keep other servers out of it."""
        with self.writing():
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = _lock(self.path / "server.lock")
            if lock is None:
                holder = (self.path / "server.lock").read_text().strip() or "unknown"
                raise StartupError(
                    f"The data directory {self.path} is in use by another samedeal-server "
                    f"(pid {holder}): stop that one, or pass another --data-dir."
                )
        with lock:
            with self.writing():
                sign(lock, os.getpid())
                self.redis.mkdir(mode=0o700, exist_ok=True)
                self.redis.chmod(0o700)
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = "Not a directory" if isinstance(error, FileExistsError) else error.strerror
            raise StartupError(
                f"Can't write to the data directory {self.path}: {cause}. "
                "Mend that, or pass another --data-dir."
            ) from None

    def lock_for_redis(self) -> IO[str] | None:
        """The lock that a Redis is to inherit, or None while one still holds it."""
        return _lock(self.path / "redis.lock")

    def redis_pid(self) -> int | None:
        pid = (self.path / "redis.lock").read_text().strip()
        return int(pid) if pid.isdigit() else None

    def read_record(self) -> Record:
        try:
            record = Record.model_validate_json(self._record.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return Record()
        except OSError as error:
            raise StartupError(f"Can't read {self._record}: {error.strerror}.") from None
        except ValidationError:
            raise StartupError(
                f"{self._record} is damaged. It holds no game data: delete it and start again."
            ) from None
        return record if record.inode == self._inode() else Record(writer=record.writer)

    def write_record(self, writer: Release | None, socket: Path | None = None) -> None:
        record = Record(writer=writer, socket=socket, inode=self._inode())
        draft = self._record.with_suffix(".new")
        with self.writing():
            with draft.open("w") as file:
                file.write(record.model_dump_json())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._record)

    def check_nothing_is_missing(self) -> None:
        """Redis takes a missing manifest for a new store, and would start empty."""
        if self.manifest.exists():
            return
        data = [*self.append_only.glob("*.aof"), *self.redis.glob("**/*.rdb")]
        # A first start that was killed leaves an empty base file, of about 90 bytes.
        if self.read_record().writer or any(file.stat().st_size > 128 for file in data):
            raise StartupError(
                f"The data in {self.path} won't load: {self.manifest.relative_to(self.path)} is "
                "missing. Use samedeal-admin restore, or remove the directory to start empty."
            )

    def new_socket_path(self) -> Path:
        """A path in a directory that only this user can enter."""
        if _fits(self.redis / _SOCKET_NAME):
            return self.redis / _SOCKET_NAME
        longest = Path(tempfile.gettempdir(), _SOCKET_DIR_PREFIX + "x" * 8, _SOCKET_NAME)
        parent = None if _fits(longest) else "/tmp"
        return Path(tempfile.mkdtemp(prefix=_SOCKET_DIR_PREFIX, dir=parent), _SOCKET_NAME)

    def _inode(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_dev, status.st_ino


def remove_socket_dir(socket: Path) -> None:
    """Remove the temporary directory that `new_socket_path` made, if it made one."""
    if socket.parent.name.startswith(_SOCKET_DIR_PREFIX):
        shutil.rmtree(socket.parent, ignore_errors=True)


def sign(lock: IO[str], pid: int) -> None:
    # Unbuffered, so that on a full disk this fails and closing the lock doesn't.
    os.ftruncate(lock.fileno(), 0)
    os.write(lock.fileno(), f"{pid}\n".encode())


def _lock(path: Path) -> IO[str] | None:
    file = path.open("a")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def _fits(socket: Path) -> bool:
    return len(os.fsencode(socket)) <= _LONGEST_SOCKET_PATH
