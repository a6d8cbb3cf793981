"""Ratings can't be bought cheaply, and the main board has only those who earned a place."""

from tests.features.results import beat, contest, rating_of, standing
from tests.rig.waiting import eventually

ALL = {"races": 10, "opponents": 5, "recent_race": False}


async def established(client, **ask):
    return await client.do("get_leaderboard", game="bobby", board="established", **ask)


def level_with(club, player, other):
    """Give `other` the player's rating, since a gap would keep the two waiting in the queue."""
    if stored := club.redis.db.hget(f"sd:player:{player.id}", "rating:bobby"):
        club.redis.db.hset(f"sd:player:{other.id}", "rating:bobby", stored)


async def test_eight_wins_over_a_second_guest_who_stops_gain_next_to_nothing(club, join):
    farmer, guest = await join(club), await join(club)
    for _ in range(8):
        level_with(club, farmer, guest)
        end = await beat(farmer, guest)
        assert standing(end, farmer)["rating_reduced"] == "walkover"
        stopped = standing(end, guest)
        assert stopped["rating_change"] < -100 and "rating_reduced" not in stopped
    assert (await rating_of(farmer, farmer))["rating"] == 1503
    page = await established(farmer)
    assert "own" not in page and page["needs"] == ALL


async def test_races_between_the_same_two_fade_within_a_day_and_both_are_told(club, join):
    ada, bo = await join(club), await join(club)

    async def changes():
        level_with(club, ada, bo)
        end = await contest(club, ada, bo)
        won, lost = standing(end, ada), standing(end, bo)
        assert won.get("rating_reduced") == lost.get("rating_reduced")
        assert abs(won["rating_change"] + lost["rating_change"]) <= 1
        return won["rating_change"], won.get("rating_reduced")

    gains, reasons = zip(*[await changes() for _ in range(6)], strict=True)
    assert reasons == (None, None, "repeat", "repeat", "repeat", "repeat")
    assert list(gains) == sorted(gains, reverse=True) and gains[2] < 53 and gains[5] == 0
    assert (await bo.do("get_profile"))["races"][0]["rating_reduced"] == "repeat"
    club.next_day(at_s=13 * 3600)
    gain, reason = await changes()
    assert gain > 80 and reason is None


async def test_a_place_takes_ten_contested_races_five_opponents_and_a_recent_race(
    server, redis, join, wire
):
    server.redis = redis
    ada, reader = await join(server), await wire(server)
    others = [await join(server) for _ in range(5)]
    empty = await established(ada)
    assert (empty["total"], empty["needs"]) == (0, ALL | {"recent_race": True})

    async def win(other):
        level_with(server, ada, other)
        await contest(server, ada, other)

    for number in range(10):
        await win(others[number % 4])
    page = await established(ada, limit=3)
    one_more = {"races": 0, "opponents": 1, "recent_race": False}
    assert (page["entries"], page["needs"], len(page["contenders"])) == ([], one_more, 3)
    first = page["contenders"][0]
    assert (first["player"], first["needs"]) == (ada.player, one_more)
    assert (await reader.do("get_profile", player=ada.id))["needs"] == {"bobby": one_more}
    assert "needs" not in await established(ada, bots=True)

    await win(others[4])
    page = await established(ada)
    rated = await ada.do("get_leaderboard", game="bobby", board="rating")
    assert page["entries"] == [page["own"]] == [rated["own"]] and "needs" not in page
    assert {entry["player"]["id"] for entry in page["contenders"]} == {each.id for each in others}
    assert "needs" not in await ada.do("get_profile")

    redis.advance(29 * 86_400)
    assert (await established(reader))["total"] == 1
    redis.advance(86_400)

    async def lapsed():
        return (await established(reader))["total"] == 0

    await eventually(lapsed)
    assert (await established(ada))["needs"] == {"races": 0, "opponents": 0, "recent_race": True}
    await win(others[0])
    assert (await established(ada))["own"]["rank"] == 1
