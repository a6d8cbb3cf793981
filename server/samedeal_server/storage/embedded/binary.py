"""Finds a Redis program that can read the data: on PATH, or else from conda-forge."""

import fcntl
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import platformdirs
import structlog

from samedeal_server.errors import StartupError

log = structlog.get_logger()

_OLDEST = (7, 0)
_FETCH_TIMEOUT_S = 300
_WAYS_TO_GET_ONE = (
    "put redis-server or valkey-server on PATH (apt install redis-server, brew install redis), "
    "allow a download from conda-forge, or pass --redis-url"
)


class Release(NamedTuple):
    """Redis or Valkey, to the minor version: a patch never changes the file format."""

    name: str
    version: tuple[int, int]

    def __str__(self) -> str:
        return f"{self.name} {self.version[0]}.{self.version[1]}"

    def reads(self, writer: "Release") -> bool:
        if self.name == writer.name:
            return self.version >= writer.version
        # Valkey forked from Redis 7.2, and their formats have since gone different ways.
        return writer.version <= min(self.version, (7, 2))


def release_of(program: Path) -> Release | None:
    """What the program says it is, or None if it doesn't run."""
    try:
        asked = subprocess.run(
            [program, "--version"], capture_output=True, text=True, errors="replace", timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    if asked.returncode in (-signal.SIGINT, -signal.SIGHUP):
        # That was meant for the server. Taken for an answer, it would get a good Redis deleted.
        return release_of(program)
    banner = asked.stdout
    found = re.search(r"v=(\d+)\.(\d+)", banner)
    if found is None:
        return None
    name = "Redis" if banner.startswith("Redis") else "Valkey"
    return Release(name, (int(found[1]), int(found[2])))


def find_redis(writer: Release | None = None) -> Path:
    """A Redis or Valkey, 7.0 or later, that reads the files of `writer`.

    The first call on a machine that has none downloads one into the user's cache.
    """
    for name in ("redis-server", "valkey-server"):
        on_path = shutil.which(name)
        if on_path and _suits(Path(on_path), writer):
            return Path(on_path).absolute()
    try:
        return _fetched(writer)
    except (OSError, _FetchError) as error:
        wanted = (
            f"The data was written by {writer}, and nothing here reads it"
            if writer
            else "Found no Redis 7.0 or later"
        )
        raise StartupError(f"{wanted} (conda-forge: {error}): {_WAYS_TO_GET_ONE}.") from None


def _suits(program: Path, writer: Release | None) -> bool:
    release = release_of(program)
    if release is None or release.version < _OLDEST:
        return False
    return writer is None or release.reads(writer)


class _FetchError(Exception):
    pass


def _fetched(writer: Release | None) -> Path:
    cache = platformdirs.user_cache_path("samedeal")
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "fetch.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for complete in sorted(cache.glob("*/complete")):
            for program in complete.parent.glob("bin/*-server"):
                if _suits(program, writer):
                    return program

        name, version = writer or Release("Redis", _OLDEST)
        package, oldest = f"{name.lower()}-server", f"{version[0]}.{version[1]}"
        prefix = cache / f"{package}-from-{oldest}"
        program = prefix / "bin" / package
        log.info("fetching_from_conda_forge", package=package, into=str(prefix))
        for unfinished in (prefix, *cache.glob("download-*")):
            shutil.rmtree(unfinished, ignore_errors=True)
        _download(prefix, f"{package}>={oldest}", lock.fileno())
        if not _suits(program, writer):
            raise _FetchError(f"its {package} doesn't run on this machine")
        (prefix / "complete").touch()
        return program


def _download(prefix: Path, spec: str, lock: int) -> None:
    try:
        fetch = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.fetch", prefix, spec],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_FETCH_TIMEOUT_S,
            # The download keeps the lock even if this process is killed.
            pass_fds=[lock],
        )
    except subprocess.TimeoutExpired:
        raise _FetchError(f"no answer in {_FETCH_TIMEOUT_S} s") from None
    if fetch.returncode != 0:
        raise _FetchError(fetch.stdout.strip()[:200] or "the download was cut short")
