"""Downloading a player's data, and deleting it."""

import json
from contextlib import suppress

from samedeal_protocol.messages import Record
from samedeal_protocol.verify import verify
from tests.features.results import beat
from tests.rig.races import ranked, verified
from tests.rig.waiting import eventually

from .members import PASSWORD, claim, download

NAME, HANDLE = "Lovelace", "countess"


def stored(redis):
    """Each key with its value as text."""
    readers = {
        "string": redis.db.get,
        "hash": redis.db.hgetall,
        "set": redis.db.smembers,
        "list": lambda key: redis.db.lrange(key, 0, -1),
        "zset": lambda key: redis.db.zrange(key, 0, -1),
    }
    return {key: str(readers.get(redis.db.type(key), str)(key)) for key in redis.db.scan_iter()}


async def test_a_download_has_every_race_and_no_secret(shared_server, join):
    ada, races = await claim(await join(shared_server, name=NAME)), []
    for _ in range(27):
        await ada.begin("practice", game="bobby", seed="any")
        await ada.play(["draw"])
        await ada.stop()
        races.insert(0, (await ada.result())["race"])
    whole = await download(ada)
    assert whole["data"]["player"]["handle"] == ada.handle
    assert len(whole["data"]["devices"]) == 1
    assert [past["race"] for past in whole["races"]] == races
    assert [record["race"] for record in whole["replays"]] == races
    verify(Record.model_validate(whole["replays"][0]))
    assert not any(secret in json.dumps(whole) for secret in ("argon2", ada.token, ada.code))
    await ada.refused("bad_message", "export_data", cursor="z1")


async def test_deleting_leaves_nothing_of_a_player_and_frees_the_handle(
    server, redis, admin, join, wire
):
    ada = await claim(await join(server, name=NAME), HANDLE)
    bo, guest = await join(server), await join(server, name="Menabrea")
    await bo.do("follow", player=ada.id)
    await ada.do("follow", player=bo.id)
    race = (await beat(ada, bo))["race"]
    await ada.begin("daily", game="bobby")
    await ada.stop()
    await ada.result()
    admin("recovery-link", HANDLE)
    # Both are deleted in the middle of a race.
    await ranked(ada, guest)
    await ada.refused("bad_credentials", "delete_account", password="a wrong password")
    await ada.do("delete_account", password=PASSWORD)
    assert await ada.closed() == 4002
    admin("delete", guest.id, "--yes")

    def is_passing(key):
        most_s = {"met": 86_400, "run": 60}.get(key.split(":")[1], 0)
        return 0 < redis.db.ttl(key) <= most_s

    def traces():
        """Only an id stays: a day where it says who has met whom, and a minute for a last run."""
        words = NAME.lower(), HANDLE, "argon2", "menabrea"
        return [
            key
            for key, value in stored(redis).items()
            if any(word in value.lower() for word in words)
            or ((ada.id in key or guest.id in key) and not is_passing(key))
        ]

    with suppress(AssertionError):
        await eventually(lambda: not traces())
    assert traces() == []
    assert {run.player.name for run in (await verified(bo, race)).runs} == {
        "Anonymous",
        bo.player["name"],
    }
    opponent = (await bo.do("get_profile"))["races"][0]["opponent"]
    assert opponent == {"id": "deleted-1", "name": "Anonymous", "bot": False}
    for board in "daily", "season", "rating":
        assert ada.id not in json.dumps(await bo.do("get_leaderboard", game="bobby", board=board))
    visitor = await wire(server)
    await visitor.refused("not_found", "get_profile", player=ada.id)
    await visitor.refused("bad_token", "hello", protocol=1, token=ada.token)
    await visitor.refused("bad_credentials", "recover", code=ada.code, new_password=PASSWORD)
    await claim(bo, HANDLE)
