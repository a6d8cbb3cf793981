"""The stream of settled races, with consumers that run in the test."""

import asyncio
from contextlib import asynccontextmanager

from samedeal_server.races.stream import consume
from samedeal_server.storage.store import store_for_operator
from tests.rig.waiting import eventually


@asynccontextmanager
async def consuming(redis, group, handle, hold_s=30):
    """A consumer that is cut off at the end, as if its node had died."""
    async with store_for_operator(redis.url) as store:
        task = asyncio.create_task(consume(store, group, handle, hold_s))
        await eventually(lambda: redis.db.exists("sd:settled") and group in pending(redis))
        yield
        task.cancel()
        await asyncio.wait([task])


def pending(redis):
    return {group["name"]: group["pending"] for group in redis.db.xinfo_groups("sd:settled")}


def kept(redis):
    return [fields["race"] for _, fields in redis.db.xrange("sd:settled")]


async def settle_one(player):
    await player.begin("practice", game="bobby", seed="stream")
    await player.move("draw")
    await player.stop()
    return (await player.result())["race"]


async def test_each_group_gets_each_race_though_its_consumer_dies_or_fails(server, redis, join):
    ada, quick, slow, failed = await join(server), [], [], []

    async def handle_quickly(race):
        quick.append((race.race, race.game, race.mode))

    async def hang(race):
        await asyncio.Event().wait()

    async def fail_once(race):
        if not failed:
            failed.append(race.race)
            raise ValueError("a fault in the consumer")
        slow.append(race.race)

    async with consuming(redis, "quick", handle_quickly), consuming(redis, "slow", hang):
        races = [await settle_one(ada), await settle_one(ada)]
        await eventually(lambda: len(quick) == 2 and pending(redis)["slow"])
    assert quick == [(race, "bobby", "practice") for race in races]
    assert kept(redis) == races

    async with consuming(redis, "slow", fail_once, hold_s=0.2):
        await eventually(lambda: len(slow) == 2)
        await eventually(lambda: pending(redis)["slow"] == 0)
    assert sorted(slow) == sorted(races) and failed[0] in races

    async with consuming(redis, "quick", handle_quickly, hold_s=0.2):
        await eventually(lambda: kept(redis) == [], "the stream to be trimmed")


async def test_a_race_of_a_later_release_is_left_in_the_stream(redis):
    seen = []

    async def handle(race):
        seen.append(race.race)

    async with consuming(redis, "any", handle):
        for race, game in ("first", "bobby"), ("newer", "from_the_future"), ("last", "bobby"):
            redis.db.xadd("sd:settled", {"race": race, "game": game, "mode": "room", "ended_at": 1})
        await eventually(lambda: kept(redis) == ["newer", "last"] and pending(redis) == {"any": 1})
    assert seen == ["first", "last"]
