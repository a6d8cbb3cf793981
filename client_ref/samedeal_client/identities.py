"""Tokens on disk: one private file for each player on each server."""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from json import dumps, loads
from pathlib import Path

import platformdirs

from .address import Address
from .errors import SamedealError

FORMAT_VERSION = 1

_THIS_MACHINE = ("127.0.0.1", "::1", "0.0.0.0", "::")


def config_dir() -> Path:
    return Path(os.environ.get("SAMEDEAL_CONFIG_DIR") or platformdirs.user_config_dir("samedeal"))


class TokenFileError(SamedealError):
    code = "token_file"


@dataclass(frozen=True, slots=True)
class Identity:
    token: str
    player: str


class TokenFile:
    """A file each, so that two programs never write the same one."""

    def __init__(self, server: Address, label: str = "player") -> None:
        host = "localhost" if server.host in _THIS_MACHINE else server.host
        self.server = str(Address(server.secure, host, server.port, server.prefix))
        self.path = Path(
            config_dir(), "tokens", _file_name(self.server), f"{_file_name(label)}.json"
        )

    def load(self) -> Identity | None:
        try:
            saved = loads(self.path.read_bytes())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise TokenFileError(f"Can't read {self.path}: {error.strerror}.") from None
        except (ValueError, RecursionError):
            saved = None
        match saved:
            case {"version": int(version)} if version > FORMAT_VERSION:
                raise TokenFileError(f"{self.path} is from a newer Samedeal. Upgrade to use it.")
            case {"version": 1, "token": str(token), "player": str(player)} if token:
                return Identity(token, player)
        raise TokenFileError(
            f"The token file {self.path} is damaged. Mend it, or move it away to be a new player."
        )

    def prepare(self) -> None:
        """Make the private directories, and so learn early if a token couldn't be kept."""
        with self._writing():
            self.path.parents[2].mkdir(parents=True, exist_ok=True)
            for directory in (self.path.parents[1], self.path.parent):
                directory.mkdir(mode=0o700, exist_ok=True)

    def save(self, identity: Identity) -> Path | None:
        """Keep a token. If the file held another, that moves to the path which is returned."""
        former = self.load()
        if former == identity:
            return None
        self.prepare()
        aside = self.path.with_suffix(f".{time.time_ns()}.old") if former else None
        with self._writing():
            if former and aside:
                self._write(aside, former)
            self._write(self.path, identity)
        return aside

    def forget(self) -> None:
        """For a token that no longer works."""
        with self._writing():
            self.path.unlink(missing_ok=True)

    def _write(self, path: Path, identity: Identity) -> None:
        saved = {
            "version": FORMAT_VERSION,
            "server": self.server,
            "player": identity.player,
            "token": identity.token,
        }
        descriptor, draft = tempfile.mkstemp(dir=path.parent, suffix=".new")
        try:
            with open(descriptor, "w", encoding="utf-8") as file:
                file.write(dumps(saved, indent=2) + "\n")
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TokenFileError(f"Can't keep a token in {self.path}: {error.strerror}.") from None


@contextmanager
def free_token_file(server: Address, label: str) -> Iterator[tuple[TokenFile, int]]:
    """The first file of this label that no running program holds, and its number from 1.

    A player's newest connection takes the seat, so programs that run together must not share one.
    """
    for number in count(1):
        file = TokenFile(server, f"{label}-{number}")
        file.prepare()
        with file._writing():
            lock = os.open(file.path.with_suffix(".lock"), os.O_CREAT | os.O_RDWR, 0o600)
        try:
            with file._writing():
                held = _hold(lock)
            if held:
                yield file, number
                return
        finally:
            os.close(lock)


def _hold(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _file_name(text: str) -> str:
    """Readable, harmless, and different for different texts on any file system."""
    readable = re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:60]
    if readable == text:
        return text
    return f"{readable}.{sha256(text.encode(errors='replace')).hexdigest()[:8]}"
