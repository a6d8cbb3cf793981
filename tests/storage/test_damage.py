"""A script that fails halfway does its work once, and the node says so."""

import pytest

from tests.rig.races import ranked
from tests.rig.server_process import ServerProcess
from tests.rig.waiting import eventually


@pytest.fixture
def node(tmp_path, redis):
    """Unlike `server`, it may log errors."""
    process = ServerProcess(tmp_path / "node", redis_url=redis.url)
    yield process.start()
    process.stop()


async def test_a_race_whose_settling_fails_in_part_is_rated_once(node, redis, join):
    ada, bo = await join(node), await join(node)
    redis.db.set(f"sd:history:{ada.id}", "no list")
    await ranked(ada, bo)
    await ada.play_to(2)
    for player in ada, bo:
        await player.stop()
    assert (await ada.result())["rated"]

    await eventually(lambda: "script_failed" in node.log())
    assert f"settling the race {ada.race} in profiles.hooks" in node.log()
    assert redis.db.zrange("sd:due:wall", 0, -1) == []
    for player in ada, bo:
        assert redis.db.hget(f"sd:player:{player.id}", "rating:bobby").endswith(" 1")
    assert (await bo.do("get_profile"))["total"] == 1


async def test_a_deadline_that_fails_is_tried_later_and_the_others_go_on(node, redis):
    redis.db.set("sd:race:broken", "no hash")
    redis.db.zadd("sd:due:wall", {"clock:broken": 1, "clock:nosuchrace": 2})
    await eventually(lambda: "the deadline clock:broken" in node.log())
    assert redis.db.zrangebyscore("sd:due:wall", redis.now(), "+inf") == ["clock:broken"]
    assert redis.db.zcard("sd:due:wall") == 1
