"""Copying a whole archive, for a backup or a move between SQLite and PostgreSQL."""

from contextlib import closing

from samedeal_server.errors import StartupError

from .location import Location
from .shapes import ArchiveError, Mark


def copy_archive(source: Location, target: Location, mark: Mark) -> int:
    """The target must hold no races, and the source be the mark's. Returns how many it has."""
    from .database import Database
    from .engines import failing_as_archive_error

    if source.is_yet_to_be_made:
        raise StartupError(f"There is no archive at {source.name}.")
    try:
        with failing_as_archive_error(), closing(Database(source)) as original:
            original.check(mark)
            with closing(Database(target)) as copy:
                return original.copy_to(copy)
    except ArchiveError as error:
        raise StartupError(f"Can't copy the archive {source.name}: {error}.") from None
