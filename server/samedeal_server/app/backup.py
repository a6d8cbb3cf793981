"""The `backup` and `restore` commands of `samedeal-admin`, for the embedded store."""

import asyncio
import os
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

import typer

from samedeal_server import logs
from samedeal_server.errors import StartupError
from samedeal_server.storage import backup as embedded_backup
from samedeal_server.storage.archive.location import Location, choose

T = TypeVar("T")

DataDirOption = Annotated[
    Path | None,
    typer.Option(envvar="SAMEDEAL_DATA_DIR", metavar="DIR", help="The server's data directory."),
]
ArchiveUrlOption = Annotated[
    str | None,
    typer.Option(envvar="SAMEDEAL_ARCHIVE_URL", metavar="URL", help="The server's own archive."),
]


def backup(
    file: Annotated[Path, typer.Argument(help="The backup to write.")],
    data_dir: DataDirOption = None,
    archive_url: ArchiveUrlOption = None,
) -> None:
    """Save the embedded Redis and the archive to a file. The server may be running."""
    _run(embedded_backup.back_up, data_dir, archive_url, file)
    print(f"Backed up to {file} ({file.stat().st_size:,} bytes).")


def restore(
    file: Annotated[Path, typer.Argument(help="The backup to read.")],
    data_dir: DataDirOption = None,
    archive_url: ArchiveUrlOption = None,
) -> None:
    """Replace the embedded Redis and the archive with a backup. The server must be stopped."""
    replaced = _run(embedded_backup.restore, data_dir, archive_url, file)
    print(f"Restored {file}.")
    if replaced:
        print(f"The data that it replaces is kept in {replaced}.")


def _run(
    job: Callable[[Path | None, Location, Path], Coroutine[Any, Any, T]],
    data_dir: Path | None,
    archive_url: str | None,
    file: Path,
) -> T:
    logs.configure("info")
    try:
        if data_dir is None and os.environ.get("SAMEDEAL_REDIS_URL"):
            raise StartupError(
                "SAMEDEAL_REDIS_URL names an external Redis, and this command is for the embedded "
                "one. Use redis-cli --rdb and deploy/restore-redis.sh: see "
                "docs/operators/deploy.md."
            )
        archive = choose(archive_url, None, data_dir)
        assert archive is not None
        return asyncio.run(job(data_dir, archive, file))
    except StartupError as error:
        fail(str(error))


def fail(message: str) -> NoReturn:
    print(f"samedeal-admin: {logs.one_line(message)}", file=sys.stderr)
    raise typer.Exit(1)
