"""Who meets whom in the queue, and when."""

import asyncio

from samedeal_server.ratings.strength import Strength
from tests.features.results import beat, sent
from tests.rig.races import ranked, secret_line


async def rated(club, join, rating):
    player = await join(club)
    strength = Strength(Strength().mu + (rating - 1500) / 40, 2.0, 100)
    assert strength.rating == rating
    club.redis.db.hset(f"sd:player:{player.id}", "rating:bobby", strength.stored())
    return player


async def queue(*players, game="bobby"):
    for player in players:
        await player.do("queue", game=game)


def ids(start):
    return {player["id"] for player in start["players"]}


def waiting_since(club, player):
    return int(club.redis.db.hget(f"sd:player:{player.id}", "ticket").partition(":")[0])


async def test_the_nearest_in_rating_is_chosen_over_the_first_come(club, join):
    strong, weak, also_weak, also_strong = [
        await rated(club, join, rating) for rating in (2400, 900, 960, 2350)
    ]
    await queue(strong, weak, also_weak, also_strong)
    assert ids(await weak.dealt()) == {weak.id, also_weak.id}
    assert ids(await strong.dealt()) == {strong.id, also_strong.id}


async def test_the_reach_widens_with_the_wait(club, join):
    ada, bo = await rated(club, join, 1500), await rated(club, join, 1750)
    await queue(ada)
    since = waiting_since(club, ada)
    await queue(bo)
    start = await ada.dealt()
    assert start["starts_at"] - since >= 2000
    assert {r["rating"] for r in start["ratings"].values()} == {1500, 1750}


async def test_any_two_meet_within_10_s(club, join):
    ada, bo = await rated(club, join, 200), await rated(club, join, 3000)
    await queue(ada, bo)
    club.redis.advance_to(waiting_since(club, ada) + 8000)
    assert ids(await ada.dealt()) == {ada.id, bo.id}


async def test_two_new_players_are_paired_without_any_wait(club, join):
    ada, bo = await join(club), await join(club)
    await queue(ada)
    # A ticket from the future has waited for nothing, however slow this machine is.
    db, ticket = club.redis.db, f"{club.redis.now() + 600_000}:{ada.id}"
    with db.pipeline() as step:
        step.delete("sd:queue:bobby:humans").zadd("sd:queue:bobby:humans", {ticket: 1500})
        step.hset(f"sd:player:{ada.id}", "ticket", ticket).execute()
    await queue(bo)
    assert ids(await bo.dealt()) == {ada.id, bo.id}


async def test_a_player_on_two_sockets_never_meets_themself(club, join):
    first = await join(club)
    await queue(first)
    second = await join(club, token=first.token)
    await queue(second, second)
    assert await first.closed() == 4001
    club.redis.advance(10)

    bo = await join(club)
    await queue(bo)
    assert sorted(p["id"] for p in (await second.dealt())["players"]) == sorted([first.id, bo.id])
    assert not sent(first, "race_start") and len(sent(second, "race_start")) == 1


async def test_a_crowd_is_paired_off_with_nobody_twice(club, join):
    players = [await join(club) for _ in range(21)]
    await asyncio.gather(*map(queue, players))
    last = await join(club)
    await queue(last)
    starts = [await player.dealt() for player in (*players, last)]
    assert len({start["race"] for start in starts}) == 11
    assert all(len(sent(player, "race_start")) == 1 for player in players)


async def test_those_who_left_and_other_games_queues_are_passed_over(club, join):
    left, closed, elsewhere, ada, bo = [await join(club) for _ in range(5)]
    await queue(left)
    await left.do("leave_queue")
    await queue(elsewhere, game="blondes_and_brunettes")
    await elsewhere.refused("busy", "queue", game="bobby")
    await queue(closed)
    await (await join(club, token=closed.token)).close()
    assert ids(await ranked(ada, bo)) == {ada.id, bo.id}


async def test_bots_have_their_own_queue(club, join):
    ada, bot = await join(club), await join(club, bot=True)
    await queue(ada, bot)
    club.redis.advance(10)
    other_bot, bo = await join(club, bot=True), await join(club)
    await queue(other_bot, bo)
    assert ids(await bot.dealt()) == {bot.id, other_bot.id}
    assert ids(await ada.dealt()) == {ada.id, bo.id}


async def test_bots_have_their_own_boards(club, join):
    bot, other, ada = await join(club, bot=True), await join(club, bot=True), await join(club)
    await ranked(bot, other)
    await bot.play(secret_line(club.redis, bot.race))
    await bot.result()
    await beat(ada, await join(club))
    await bot.begin("daily", game="bobby")
    await bot.stop()
    assert (await bot.result())["daily"]["rank"] == 1

    for board in "rating", "fastest", "daily", "season":
        ask = {"game": "bobby", "board": board, "around": bot.id}
        page = await bot.do("get_leaderboard", **ask, bots=True)
        assert page["bots"] and page["own"]["player"] == bot.player
        assert all(entry["player"]["bot"] for entry in page["entries"])
        await bot.refused("not_found", "get_leaderboard", **ask)
    assert [(await p.do("get_daily", game="bobby"))["total"] for p in (bot, ada)] == [1, 0]
