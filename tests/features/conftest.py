"""One server for the tests that move its clock on, since starting a server takes far longer."""

import pytest

from samedeal_server.days import DAY_MS, date_of
from tests.rig.redis_process import RedisProcess
from tests.rig.server_process import ServerProcess
from tests.rig.waiting import until


class Club(ServerProcess):
    """A node with its Redis. Its clock only goes forward, and earlier tests' players remain."""

    def __init__(self, folder):
        self.redis = RedisProcess(folder / "redis")
        super().__init__(folder, redis_url=self.redis.url, deal_supply=4)

    def next_day(self, at_s=12 * 3600):
        """Move to that many seconds into tomorrow, and return its date."""
        day = self.redis.now() // DAY_MS + 1
        self.redis.advance_to(day * DAY_MS + at_s * 1000)
        return date_of(day)


@pytest.fixture(scope="package")
def running_club(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("club"))
    try:
        club.redis.start()
        yield club.start()
    finally:
        club.stop()
        club.redis.kill()


@pytest.fixture
def club(running_club):
    """The club, at noon of a day on which nobody has played, with no race or queue left over."""
    db = running_club.redis.db
    running_club.next_day()
    until(lambda: not db.exists("sd:unfinished"), "old races to end")
    until(lambda: not db.keys("sd:queue:*"), "the queues to empty")
    yield running_club
    running_club.assert_no_failure_logged()
