"""Waiting for races to reach the archive, and for Redis to let go of them."""

import json
import zlib
from contextlib import contextmanager

import sqlalchemy as sql

from samedeal_server.storage.archive.engines import open_engine
from samedeal_server.storage.archive.location import locate
from tests.rig.waiting import eventually

LINGER_S = 900


async def archived(redis):
    def is_done():
        searched = redis.db.hget("sd:archive", "cursor") == "done"
        return searched and not redis.db.exists("sd:to_archive")

    await eventually(is_done, "the archive to catch up")


async def let_go(redis, *keys):
    """Wait until the archive has everything, and then until Redis has dropped these keys."""
    await archived(redis)
    redis.advance(LINGER_S)
    await eventually(lambda: not redis.db.exists(*keys), f"Redis to let go of {keys}")


@contextmanager
def inside(archive_url):
    engine = open_engine(locate(archive_url))
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def count(archive_url, table):
    with inside(archive_url) as connection:
        return connection.scalar(sql.text(f"SELECT count(*) FROM {table}"))


def text_of_races(archive_url):
    """All that the archive holds about races, decompressed."""
    with inside(archive_url) as connection:
        rows = connection.execute(sql.text("SELECT record, fields FROM races")).all()
        players = connection.scalars(sql.text("SELECT player FROM runs")).all()
    return json.dumps([players, [zlib.decompress(part).decode() for row in rows for part in row]])
