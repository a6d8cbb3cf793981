"""Which races are rated, and what they do to the ratings."""

import asyncio

import pytest

from samedeal_server.ratings.strength import Strength, after_race
from tests.features.results import beat, contest, outcomes, rating_of, sent, standing
from tests.rig.races import in_room, ranked, secret_line, verified
from tests.rig.waiting import eventually

pytestmark = pytest.mark.lowest_versions


async def test_race_end_carries_each_ratings_change(club, join):
    ada, bo = await join(club), await join(club)
    end = await contest(club, ada, bo)

    newcomer = {"game": "bobby", "rating": 1500, "races": 0, "provisional": True}
    assert ada.start["ratings"] == {ada.id: newcomer, bo.id: newcomer}
    assert end["rated"]
    changes = [(s["rating"], s["rating_change"], s["provisional"]) for s in end["standings"]]
    assert changes == [(1605, 105, True), (1395, -105, True)]
    assert await rating_of(bo, ada) == newcomer | {"rating": 1605, "races": 1}
    assert (await rating_of(bo, ada, "blondes_and_brunettes"))["races"] == 0
    assert [run.rating_change for run in (await verified(bo, end["race"])).runs] == [105, -105]


async def test_a_rating_is_provisional_until_its_tenth_race(club, join):
    ada, bo = await join(club), await join(club)
    rating = 1500
    for races in range(1, 11):
        own = standing(await beat(*((ada, bo) if races % 2 else (bo, ada))), ada)
        assert (own["provisional"], own["rating"]) == (races < 10, rating + own["rating_change"])
        rating = own["rating"]
        # The gap between them would otherwise keep them waiting.
        club.redis.db.hset(f"sd:player:{bo.id}", "rating:bobby", stored(club, ada))
    assert not (await rating_of(bo, ada))["provisional"]


def stored(club, player):
    return club.redis.db.hget(f"sd:player:{player.id}", "rating:bobby")


async def test_a_room_is_unrated_and_its_clear_is_not_among_the_fastest(club, join):
    ada, bo = await join(club), await join(club)
    await in_room(ada, bo)
    await ada.play(secret_line(club.redis, ada.race))
    end = await ada.result()
    assert not end["rated"] and not any(s.get("rating") for s in end["standings"])
    assert (await rating_of(ada, ada))["races"] == 0
    for board in "rating", "fastest":
        await ada.refused("not_found", "get_leaderboard", game="bobby", board=board, around=ada.id)


@pytest.mark.parametrize(
    ("way_out", "wait_s", "outcome"),
    [
        ("stop", 0, "stopped"),
        ("idle", 31, "absent"),
        ("move and idle", 301, "timeout"),
        ("move and leave", 61, "absent"),
    ],
)
async def test_once_dealt_there_is_no_way_out(club, join, way_out, wait_s, outcome):
    ada, bo = await join(club), await join(club)
    await ranked(ada, bo)
    await ada.play_to(2)
    await ada.stop()
    if way_out == "stop":
        await bo.stop()
    if "move" in way_out:
        await bo.move("draw")
    if "leave" in way_out:
        await bo.close()
        await eventually(lambda: not club.redis.db.hexists(f"sd:player:{bo.id}", "conn"))
    if wait_s:
        club.redis.advance(wait_s)

    end = await ada.result()
    assert end["rated"] and outcomes(end) == [(ada.id, "stopped"), (bo.id, outcome)]
    assert (await rating_of(ada, bo))["rating"] == 1395


async def test_two_who_both_idle_draw(club, join):
    ada, bo = await join(club), await join(club)
    await ranked(ada, bo)
    club.redis.advance(31)
    end = await ada.result()
    assert end["rated"]
    shown = [(s["place"], s["outcome"], s["rating_change"]) for s in end["standings"]]
    assert shown == [(1, "absent", 0)] * 2


@pytest.mark.parametrize("returns", [False, True])
async def test_a_race_is_rated_only_if_both_were_dealt(start_server, redis, join, returns):
    server = start_server(countdown=20)
    ada, bo = await join(server), await join(server)
    for player in ada, bo:
        await player.do("queue", game="bobby")
    await ada.expect("race_start")
    await bo.expect("race_start")
    await bo.close()
    redis.advance(20)
    await ada.do("sync", race=ada.race)
    if returns:
        await (await join(server, token=bo.token)).dealt()
    await ada.play(secret_line(redis, ada.race))

    end = await ada.result()
    assert outcomes(end) == [(ada.id, "cleared"), (bo.id, "beaten")]
    assert end["rated"] == returns
    for board, total in ("rating", 2), ("fastest", 1):
        page = await ada.do("get_leaderboard", game="bobby", board=board)
        assert page["total"] == (total if returns else 0)


async def test_a_first_move_is_due_in_30_s_in_a_rated_race_only(club, join):
    players = ada, bo, host, guest = [await join(club) for _ in range(4)]
    await in_room(host, guest)
    start = await ranked(ada, bo)
    club.redis.advance_to(start["starts_at"] + 20_000)
    await ada.move("draw")
    assert not any(sent(player, "progress") for player in players)
    club.redis.advance(11)

    await ada.expect("progress", player=bo.id, outcome="absent")
    late = await bo.refused("run_over", "move", race=bo.race, seq=1, move="draw")
    assert "absent" in late["message"]
    await ada.move("draw")
    await guest.move("draw")


async def no_show(club, join, player):
    """The opponent plays on, so the race stays unsettled."""
    opponent = await join(club)
    await ranked(player, opponent)
    await opponent.move("draw")
    club.redis.advance(30)
    await player.expect("progress", race=player.race, player=player.id, outcome="absent")


async def wait_s(club, player):
    refusal = await player.refused("rate_limited", "queue", game="bobby")
    return (refusal["retry_at"] - club.redis.now()) / 1000


async def test_repeated_no_shows_wait_before_they_can_queue(club, join):
    ada = await join(club)
    await no_show(club, join, ada)
    await no_show(club, join, ada)
    assert 30 < await wait_s(club, ada) <= 60
    await ada.refused("rate_limited", "queue", game="blondes_and_brunettes")
    await ada.begin("practice", game="bobby")

    club.redis.advance(60)
    await no_show(club, join, ada)
    assert 90 < await wait_s(club, ada) <= 120


async def test_a_no_show_is_forgotten_after_an_hour(club, join):
    ada = await join(club)
    await no_show(club, join, ada)
    club.redis.advance(3600)
    await ada.result()
    club.redis.db.hdel(f"sd:player:{ada.id}", "rating:bobby")
    await no_show(club, join, ada)
    await ada.do("queue", game="bobby")


async def test_a_long_outage_excuses_a_no_show(club, join):
    ada, bo = await join(club), await join(club)
    await no_show(club, join, ada)
    await ranked(ada, bo)
    club.redis.outage(11)
    await eventually(lambda: club.get("/healthz")[0] == 200)
    club.redis.advance(30)
    assert not (await ada.result())["rated"]
    await ada.do("queue", game="bobby")


async def test_two_races_of_one_player_that_settle_together_both_count(club, join):
    ada, opponents, races = await join(club), [], []
    for _ in range(4):
        opponents.append(await join(club))
        races.append((await ranked(ada, opponents[-1]))["race"])
        await opponents[-1].play_to(11)
        await ada.play(secret_line(club.redis, ada.race)[:-1])
        await ada.stop()
    # One sweep ends them all, so each settlement starts from the same rating.
    club.redis.advance(301)

    results = [standing(await ada.result(race), ada) for race in races]
    expected, strength = [], Strength()
    for _ in races:
        strength, _ = after_race([strength, Strength()], [1, 2])
        expected.append(strength.rating)
    assert sorted(result["rating"] for result in results) == expected
    assert 1500 + sum(result["rating_change"] for result in results) == strength.rating
    own = (await ada.do("get_leaderboard", game="bobby", board="rating"))["own"]
    assert (own["rating"], own["races"]) == (strength.rating, 4)


@pytest.mark.parametrize("early_ms", [0, 2, 50])
async def test_a_stop_a_clear_and_the_deadline_together_settle_once(club, join, early_ms):
    ada, bo = await join(club), await join(club)
    start = await ranked(ada, bo)
    race, (*line, last) = start["race"], secret_line(club.redis, start["race"])
    await bo.move("draw")
    await ada.play(line)
    club.redis.advance_to(start["ends_at"] - 1500)
    # Too short a step to count as an outage, and made without waiting for the node.
    step = start["ends_at"] - early_ms - club.redis.now()
    club.redis.db.hincrby("sd:clock", "skew", min(max(step, 0), 1000))
    await asyncio.sleep((start["ends_at"] - early_ms - club.redis.now()) / 1000)
    moved, stopped = await asyncio.gather(
        ada.ask("move", race=race, seq=len(line) + 1, move=last), bo.ask("stop", race=race)
    )

    end = await ada.result()
    assert end == await bo.result() and end["rated"]
    cleared = moved["type"] == "moved"
    assert {moved.get("code"), stopped.get("code")} <= {None, "run_over"}
    others = "stopped" if stopped["type"] == "progress" else "beaten" if cleared else "timeout"
    assert outcomes(end) == [(ada.id, "cleared" if cleared else "timeout"), (bo.id, others)]
    await verified(ada, race)
    for player in ada, bo:
        assert (await player.do("get_profile"))["total"] == 1
        assert (await rating_of(player, player))["races"] == 1
        assert len(sent(player, "race_end")) == 1
