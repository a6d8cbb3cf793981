"""With --house-after, a lone bot gets rated races against the house."""

from random import Random

import pytest

from samedeal_server.ratings import house
from samedeal_server.ratings.strength import Strength
from tests.rig.races import secret_line, verified


async def test_a_lone_bot_is_rated_on_the_bots_board_only(start_server, redis, join):
    server, plain = start_server(house_after=0), start_server()
    person, bot = await join(server), await join(server, bot=True)
    await person.do("queue", game="bobby")
    await bot.do("queue", game="bobby")
    start = await bot.dealt()
    assert (start["mode"], start["players"][1]["id"]) == ("ranked", "house-medium")
    assert start["ratings"]["house-medium"]["rating"] == 1500

    # A node without the flag can carry the race on, and settle it.
    bot = await join(plain, token=bot.token)
    await bot.dealt()
    await bot.play(secret_line(redis, bot.race))
    end = await bot.result()
    won, lost = end["standings"]
    assert end["rated"] and won["player"]["id"] == bot.id and won["rating_change"] > 100
    assert (lost["rating"], lost["rating_change"], lost["outcome"]) == (1500, 0, "beaten")
    assert (await verified(bot, bot.race)).rated
    await bot.refused("not_allowed", "rematch", race=bot.race)

    async def listed(board, **more):
        page = await person.do("get_leaderboard", game="bobby", board=board, **more)
        return [(entry["player"]["id"], entry.get("rating")) for entry in page["entries"]]

    assert await listed("rating", bots=True) == [(bot.id, won["rating"])]
    assert await listed("rating") == await listed("fastest") == []
    assert not redis.db.hexists(f"sd:player:{bot.id}", "contested:bobby")
    assert person.start is None

    bot = await join(server, token=bot.token)
    await bot.do("queue", game="bobby")
    await bot.dealt()
    await bot.stop()
    assert (await bot.result())["standings"][1]["rating"] < won["rating"]


async def test_two_bots_meet_each_other_before_the_house(start_server, join):
    bots = [await join(start_server(house_after=600), bot=True) for _ in range(2)]
    for bot in bots:
        await bot.do("queue", game="bobby")
    assert {player["id"] for player in (await bots[0].dealt())["players"]} == {b.id for b in bots}


@pytest.mark.parametrize("true_rating", [900, 1400, 1900])
def test_a_bot_finds_its_level(true_rating):
    own, rng = Strength(), Random(true_rating)
    for _ in range(200):
        level = house.nearest_level(own.rating)
        wins = rng.random() < 1 / (1 + 10 ** ((house.RATINGS[level] - true_rating) / 550))
        own = house.rate(own, 2 - wins, level, 1 + wins).strength
    assert abs(own.rating - true_rating) < 100


def test_the_house_lifts_nobody_past_the_ceiling_and_takes_no_winner_down_to_it():
    own = Strength()
    for _ in range(100):
        own, reduced = house.rate(own, 1, house.nearest_level(own.rating), 2)
    assert (own.rating, reduced) == (house.CEILING, "house")
    champion = Strength(Strength.mu_of(2600), 2.0, 100)
    assert house.rate(champion, 1, "hard", 2).strength.rating == 2600
    assert house.rate(champion, 2, "hard", 1).strength.rating < 2600
