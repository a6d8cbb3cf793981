"""A backup's file: a tar of Redis's snapshot and, if the store has one, the archive as SQLite.

A bare snapshot, as release 1.0.0 and `redis-cli --rdb` write, is read too.
"""

import hashlib
import os
import shutil
import tarfile
from pathlib import Path

from samedeal_server.errors import StartupError

SNAPSHOT, ARCHIVE = "redis.rdb", "archive.sqlite"

# Where a tar's first header says what it is.
_MAGIC_AT, _MAGIC = 257, b"ustar"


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
        head = file.read(_MAGIC_AT + len(_MAGIC))
        if head[_MAGIC_AT:] != _MAGIC:
            with snapshot.open("wb") as copy:
                copy.write(head)
                shutil.copyfileobj(file, copy)
        elif not _extract(source, folder):
            raise StartupError(f"{source} is damaged or cut short, so nothing was changed.")
    for part in filter(Path.exists, (snapshot, archive)):
        part.chmod(0o600)
        with part.open("rb") as written:
            os.fsync(written.fileno())
    return snapshot, archive if archive.exists() else None


def _extract(source: Path, folder: Path) -> bool:
    """Returns whether it had all its parts, unchanged."""
    try:
        with tarfile.open(source, "r:") as tar:
            members = [each for each in tar if each.name in (SNAPSHOT, ARCHIVE) and each.isfile()]
            for member in members:
                with tar.extractfile(member) as part, (folder / member.name).open("wb") as copy:  # type: ignore[union-attr]
                    shutil.copyfileobj(part, copy)
    except tarfile.TarError:
        return False
    # One that was packed by hand has no comments.
    listed = {member.pax_headers.get("comment") for member in members} - {None}
    found = _digests([folder / member.name for member in members])
    return (folder / SNAPSHOT).exists() and listed <= {found}


def _digests(parts: list[Path]) -> str:
    digests = []
    for part in parts:
        with part.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return " ".join(digests)
