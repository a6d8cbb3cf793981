"""Downloading a player's data, and deleting it."""

import json

from samedeal_protocol.messages import Record
from samedeal_protocol.verify import verify

from .members import claim, download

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
