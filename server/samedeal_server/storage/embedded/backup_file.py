"""A backup's file: a tar of Redis's snapshot and, if the store has one, the archive as SQLite.

A bare snapshot, as release 1.0.0 and `redis-cli --rdb` write, is read too. So is a backup that has
been compressed, or unpacked and packed again.
"""

import hashlib
import os
import shutil
import tarfile
import zlib
from gzip import BadGzipFile
from pathlib import Path
from typing import IO

from samedeal_server.errors import StartupError

SNAPSHOT, ARCHIVE = "redis.rdb", "archive.sqlite"


def pack(parts: list[Path], target: Path) -> None:
    # A tar has no checksum of its contents, and every `tar` ignores a comment.
    comment = {"comment": _digests(parts)}
    target.touch(mode=0o600)
    with target.open("wb") as file:
        with tarfile.open(fileobj=file, mode="w") as tar:
            for part in parts:
                member = tar.gettarinfo(part, part.name)
                member.pax_headers = comment
                with part.open("rb") as contents:
                    tar.addfile(member, contents)
        file.flush()
        os.fsync(file.fileno())


def unpack(source: Path, folder: Path) -> tuple[Path, Path | None]:
    """The snapshot and the archive, as new files in the folder."""
    snapshot, archive = folder / SNAPSHOT, folder / ARCHIVE
    try:
        file = source.open("rb")
    except OSError as error:
        raise StartupError(f"Can't read {source}: {error.strerror}.") from None
    with file:
        try:
            if file.seekable() and tarfile.is_tarfile(file):
                _extract(file, folder)
            else:
                with snapshot.open("wb") as copy:
                    shutil.copyfileobj(file, copy)
        except (tarfile.TarError, EOFError, BadGzipFile, zlib.error):
            raise StartupError(
                f"{source} is damaged or cut short, so nothing was changed."
            ) from None
    for part in filter(Path.exists, (snapshot, archive)):
        part.chmod(0o600)
        with part.open("rb") as written:
            os.fsync(written.fileno())
    return snapshot, archive if archive.exists() else None


def _extract(file: IO[bytes], folder: Path) -> None:
    """Raises `TarError` unless it has all its parts, unchanged."""
    parts, listed = [], set()
    with tarfile.open(fileobj=file) as tar:
        for member in tar:
            part = folder / Path(member.name).name
            if part.name in (SNAPSHOT, ARCHIVE) and member.isfile():
                with tar.extractfile(member) as contents, part.open("wb") as copy:  # type: ignore[union-attr]
                    shutil.copyfileobj(contents, copy)
                parts.append(part)
                listed.add(member.pax_headers.get("comment"))
    # One that was packed by hand has no comments.
    if folder / SNAPSHOT not in parts or not listed <= {None, _digests(parts)}:
        raise tarfile.ReadError


def _digests(parts: list[Path]) -> str:
    digests = []
    for part in parts:
        with part.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return " ".join(digests)
