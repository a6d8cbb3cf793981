"""The `backup` and `restore` commands of `samedeal-admin`, for the embedded store."""

import asyncio
import os
import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

import typer

from samedeal_server import logs
from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded import backup as embedded_backup

T = TypeVar("T")

DataDirOption = Annotated[
    Path | None,
    typer.Option(envvar="SAMEDEAL_DATA_DIR", metavar="DIR", help="The server's data directory."),
]


def backup(
    file: Annotated[Path, typer.Argument(help="The snapshot to write.")],
    data_dir: DataDirOption = None,
) -> None:
    """Save the embedded store to a file. The server may be running."""
    _run(embedded_backup.back_up(data_dir, file), data_dir)
    print(f"Backed up to {file} ({file.stat().st_size:,} bytes).")


def restore(
    file: Annotated[Path, typer.Argument(help="The snapshot to read.")],
    data_dir: DataDirOption = None,
) -> None:
    """Replace the embedded store with a backup. The server must be stopped."""
    replaced = _run(embedded_backup.restore(data_dir, file), data_dir)
    print(f"Restored {file}.")
    if replaced:
        print(f"The data that it replaces is kept in {replaced}.")


def _run(job: Coroutine[Any, Any, T], data_dir: Path | None) -> T:
    logs.configure("info")
    try:
        if data_dir is None and os.environ.get("SAMEDEAL_REDIS_URL"):
            job.close()
            raise StartupError(
                "SAMEDEAL_REDIS_URL names an external Redis, and this command is for the embedded "
                "one. Use redis-cli --rdb and deploy/restore-redis.sh: see "
                "docs/operators/deploy.md."
            )
        return asyncio.run(job)
    except StartupError as error:
        fail(str(error))


def fail(message: str) -> NoReturn:
    print(f"samedeal-admin: {logs.one_line(message)}", file=sys.stderr)
    raise typer.Exit(1)
