"""The commands of `samedeal-admin` that move an archive, give one up, or make room without one."""

from typing import Annotated

import typer

from samedeal_server.archiving import parting
from samedeal_server.errors import StartupError
from samedeal_server.storage.archive import copying
from samedeal_server.storage.archive.location import locate
from samedeal_server.storage.archive.shapes import Mark

from .admin_store import RedisUrlOption, on_store
from .backup import ArchiveUrlOption, DataDirOption, fail
from .settings import DAYS_IN_REDIS


def copy_archive(
    source: Annotated[str, typer.Argument(help="An SQLite archive's file, or an archive's URL.")],
    archive_url: ArchiveUrlOption = None,
) -> None:
    """Copy an archive into the empty one at --archive-url. Stop the nodes first."""
    if archive_url is None:
        fail("Name the archive to copy into, with --archive-url or SAMEDEAL_ARCHIVE_URL.")
    try:
        target = locate(archive_url)
        original = locate(source if "://" in source else f"sqlite:///{source}")
        races = copying.copy_archive(original, target, Mark())
    except StartupError as error:
        fail(str(error))
    print(f"Copied to {target.name}. Races: {races:,}.")


def forget_archive(data_dir: DataDirOption = None, redis_url: RedisUrlOption = None) -> None:
    """Go on without an archive that is lost, or with an older copy of it."""
    on_store(
        lambda store: parting.forget_archive(store, DAYS_IN_REDIS),
        data_dir,
        redis_url,
        even_if_stopped=True,
    )
    print("The store now takes the next archive that a node reaches, or goes on without one.")


def forget_races(
    older_than_days: Annotated[int, typer.Option(min=0, help="Keep those that ended since.")],
    data_dir: DataDirOption = None,
    redis_url: RedisUrlOption = None,
) -> None:
    """Delete old replays from a Redis that has no archive, to make room in it."""
    count = on_store(
        lambda store: parting.forget_races(store, older_than_days), data_dir, redis_url
    )
    print(f"Replays deleted: {count:,}. Ratings, boards and histories are as they were.")
