"""Opening an archive in SQLite or PostgreSQL, with its tables brought up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from .location import Location
from .shapes import ArchiveError
from .tables import REVISION

_LOCK_WAIT_S = 20
# Any number that no other program uses for an advisory lock in this database.
_MIGRATION_LOCK = 0x5A3EDEA1
# So that a server which has vanished is given up, and its connections are made anew.
_POSTGRES_OPTIONS = {"connect_timeout": 3, "keepalives_idle": 5, "tcp_user_timeout": 15_000}


def open_engine(location: Location) -> sql.Engine:
    """Any number of processes may do this at once."""
    engine = _sqlite(location.file) if location.file else _postgres(location)
    try:
        with engine.connect() as connection:
            is_current = _revision(connection) == REVISION
        if not is_current:
            _migrate(engine)
    except BaseException:
        engine.dispose()
        raise
    return engine


@contextmanager
def failing_as_archive_error() -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, OSError) as error:
        # SQLAlchemy's own text would add the statement.
        cause = error.orig if isinstance(error, DBAPIError) else error
        raise ArchiveError(str(cause).strip().partition("\n")[0]) from None


def limit_lock_holding(connection: sql.Connection) -> None:
    """A node that freezes in this transaction must not keep the others from writing."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(
            f"SET LOCAL idle_in_transaction_session_timeout = '{_LOCK_WAIT_S}s'"
        )


def drop_old_pages(engine: sql.Engine) -> None:
    """SQLite's log holds rows as they were. PostgreSQL's own vacuum sees to its files."""
    if engine.dialect.name == "sqlite":
        with engine.execution_options(begin=None).connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _sqlite(file: Path) -> sql.Engine:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        # It holds the deals of open dailies.
        file.touch(mode=0o600)
    engine = sql.create_engine(
        sql.URL.create("sqlite", database=str(file)),
        connect_args={"timeout": _LOCK_WAIT_S, "isolation_level": None},
    )

    @sql.event.listens_for(engine, "connect")
    def set_up(driver: Any, _: object) -> None:
        for pragma in "journal_mode = WAL", "synchronous = FULL", "secure_delete = ON":
            driver.execute(f"PRAGMA {pragma}")

    # Left to itself, the driver begins no transaction for a read or for a change of tables.
    @sql.event.listens_for(engine, "begin")
    def begin(connection: sql.Connection) -> None:
        if statement := connection.get_execution_options().get("begin", "BEGIN"):
            connection.exec_driver_sql(statement)

    return engine


def _postgres(location: Location) -> sql.Engine:
    import psycopg

    def connect() -> Any:
        options: dict[str, Any] = _POSTGRES_OPTIONS
        return psycopg.connect(location.postgres_url or "", **options)

    return sql.create_engine("postgresql+psycopg://", creator=connect, pool_pre_ping=True)


def _revision(connection: sql.Connection) -> str | None:
    if not sql.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sql.text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(engine: sql.Engine) -> None:
    # Imported late, since most starts have nothing to migrate.
    from alembic import command, config, util

    with engine.execution_options(begin="BEGIN IMMEDIATE").begin() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        limit_lock_holding(connection)
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", f"{__package__}:migrations")
        try:
            command.upgrade(settings, REVISION)
        except util.CommandError:
            raise ArchiveError(
                f"its tables have revision {_revision(connection)}, and this release reads "
                f"revision {REVISION}: upgrade Samedeal"
            ) from None
