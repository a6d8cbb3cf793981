"""Nothing in the store grows without a bound or an end."""

import subprocess
import sys

from tests.rig.races import in_room, ranked, secret_line
from tests.rig.waiting import eventually

DAY_S = 86_400
LASTING = {"sd:format", "sd:secret", "sd:clock", "sd:nodes", "sd:settled"}


async def test_every_key_expires_or_goes_with_its_player(start_server, redis, join, wire):
    server = start_server(keep_races_days=7)
    ada, bo, guest = [await join(server) for _ in range(3)]
    await ranked(ada, bo)
    await ada.play(secret_line(redis, ada.race))
    await ada.result()
    assert 6 * DAY_S < redis.db.ttl(f"sd:race:{ada.race}") <= 7 * DAY_S
    await ada.begin("daily", game="bobby")
    await ada.stop()
    await in_room(ada, bo)
    await guest.do("queue", game="bobby")
    for player in ada, bo, guest:
        player.cut()
    await eventually(lambda: not redis.db.keys("sd:present:*"))

    redis.advance(31 * DAY_S)
    await eventually(lambda: not redis.db.exists(f"sd:player:{guest.id}", "sd:due:wall"))
    await (await wire(server)).refused("bad_token", "hello", protocol=1, token=guest.token)
    assert (await (await wire(server)).do("get_profile", player=ada.id))["total"] == 3

    redis.advance(800 * DAY_S)
    await eventually(lambda: not redis.db.exists("sd:players"))
    assert {key for key in redis.db.scan_iter() if redis.db.ttl(key) == -1} == LASTING


async def test_a_player_who_stays_connected_is_not_forgotten(server, redis, join):
    ada = await join(server)
    due = redis.db.zscore("sd:players", ada.id)
    redis.advance(31 * DAY_S)
    await eventually(lambda: redis.db.zscore("sd:players", ada.id) > due)
    await ada.begin("practice", game="bobby")


def test_a_newer_store_format_is_refused_by_name(redis):
    redis.db.set("sd:format", 3)
    command = [sys.executable, "-m", "samedeal_server", "--port", "0", "--redis-url", redis.url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode != 0 and done.stderr.count("\n") == 1 and "format 3" in done.stderr
    assert redis.db.keys() == ["sd:format"]
