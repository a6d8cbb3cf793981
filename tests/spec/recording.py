"""A server to record from, outside pytest."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.rig.redis_process import RedisProcess
from tests.rig.server_process import ServerProcess

DAY_MS = 86_400_000


def set_clock(redis, unix_ms):
    """Call it before any server has started."""
    redis.db.hincrby("sd:clock", "skew", unix_ms - redis.now())


def set_to_noon(redis, days_ago=0):
    """Keep a daily clear of midnight."""
    set_clock(redis, (redis.now() // DAY_MS - days_ago) * DAY_MS + DAY_MS // 2)


@contextmanager
def new_server(days_ago=0, **flags):
    """A node on an empty store, and that store."""
    with tempfile.TemporaryDirectory() as folder:
        redis = RedisProcess(Path(folder, "redis"))
        server = ServerProcess(Path(folder), redis_url=redis.url, **flags)
        try:
            set_to_noon(redis.start(), days_ago)
            yield server.start(), redis
            server.assert_no_failure_logged()
        finally:
            server.stop()
            redis.kill()
