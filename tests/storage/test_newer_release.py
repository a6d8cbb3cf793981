"""A node leaves alone the games, modes and deadlines that a later release has added."""

import pytest

from tests.rig.races import ranked
from tests.rig.waiting import eventually


async def swept(redis):
    redis.db.zadd("sd:due:wall", {"clock:nosuchrace": redis.now()})
    await eventually(lambda: redis.db.zscore("sd:due:wall", "clock:nosuchrace") is None, "a sweep")


async def test_unknown_deadlines_stay_and_hold_up_no_others(server, redis):
    unknown = {f"round_over:event{number}": number for number in range(250)} | {"odd": 1}
    for calendar in "sd:due:wall", "sd:due:service":
        redis.db.zadd(calendar, unknown)
    await swept(redis)
    for calendar in "sd:due:wall", "sd:due:service":
        assert dict(redis.db.zrange(calendar, 0, -1, withscores=True)) == unknown


@pytest.mark.parametrize(("field", "known"), [("game", "bobby"), ("mode", "ranked")])
async def test_a_race_of_a_later_release_waits_for_its_nodes(
    server, redis, join, wire, field, known
):
    ada, bo = await join(server), await join(server)
    race = (await ranked(ada, bo))["race"]
    for player in ada, bo:
        await player.move("draw")
        player.cut()
    await eventually(lambda: not redis.db.keys("sd:present:*"))
    redis.db.hset(f"sd:race:{race}", field, "from_the_future")

    reader = await wire(server)
    assert (await reader.do("list_races"))["races"][0][field] == "from_the_future"
    await reader.refused("unavailable", "watch", race=race)
    assert await (await join(server, token=ada.token)).closed() == 1012
    redis.advance(3600)
    await swept(redis)
    assert not redis.db.hexists(f"sd:race:{race}", "ended_at")
    assert not redis.db.hexists(f"sd:run:{race}:{bo.id}", "outcome")

    # The same deadlines are there for a node that knows the race.
    redis.db.hset(f"sd:race:{race}", field, known)
    await eventually(lambda: redis.db.hexists(f"sd:race:{race}", "result"))
