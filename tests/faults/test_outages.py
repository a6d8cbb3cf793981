"""An outage is never the player's fault."""

import asyncio
import signal
from contextlib import contextmanager

import psutil
import pytest

from samedeal_server.ratings.strength import Strength
from tests.rig.races import in_room, ranked, secret_line, verified
from tests.rig.waiting import eventually

from .probes import health_becomes, outcome, outcomes, stored_moves


@contextmanager
def killed(redis):
    redis.kill()
    yield
    redis.start()


@contextmanager
def frozen(redis):
    redis.process.send_signal(signal.SIGSTOP)
    yield
    redis.process.send_signal(signal.SIGCONT)


@contextmanager
def full(redis):
    redis.db.config_set("maxmemory", 1)
    yield
    redis.db.config_set("maxmemory", 0)


@contextmanager
def short_of_replicas(redis):
    redis.db.config_set("min-replicas-to-write", 1)
    yield
    redis.db.config_set("min-replicas-to-write", 0)


@pytest.mark.parametrize("away", [killed, frozen, full, short_of_replicas])
async def test_requests_are_unavailable_and_then_play_goes_on(server, redis, join, wire, away):
    ada, bo, stranger = await join(server), await join(server), await wire(server)
    await ranked(ada, bo)
    line = secret_line(redis, ada.race)
    await ada.play(line[:10])

    with away(redis):
        await ada.refused("unavailable", "move", race=ada.race, seq=11, move=line[10])
        await bo.refused("unavailable", "stop", race=bo.race)
        await stranger.refused("unavailable", "hello", protocol=1)
        if away is not full:
            await bo.refused("unavailable", "sync", race=bo.race)
            await stranger.refused("unavailable", "get_leaderboard", game="bobby", board="rating")
        await stranger.do("ping")
        await health_becomes(server, 503)
    await health_becomes(server, 200)

    # A frozen Redis finds the move in its socket when it wakes.
    seq = (await ada.do("sync", race=ada.race))["seq"]
    assert seq in (10, 11) and stored_moves(redis, ada) == line[:seq]
    await ada.play(line[seq:])
    assert outcomes(await bo.result()) == {ada.id: "cleared", bo.id: "beaten"}
    assert (await verified(stranger, ada.race)).runs[0].moves == line


@pytest.mark.parametrize("away", [killed, frozen])
async def test_nothing_is_queued_while_redis_is_away(server, redis, join, away):
    ada, node = await join(server, name="Ada"), psutil.Process(server.process.pid)
    requests, padding = 4000, "x" * 4000

    with away(redis):
        await ada.refused("unavailable", "get_profile")
        before = node.memory_info().rss
        for _ in range(requests):
            await ada.send("set_name", name="Queued", padding=padding)
        await ada.do("ping")
        assert node.memory_info().rss - before < requests * len(padding) / 2
    assert sum(frame.get("code") == "unavailable" for frame in ada.frames) == 1 + requests

    await health_becomes(server, 200)
    assert (await ada.do("get_profile"))["player"]["name"] == "Ada"


@pytest.mark.parametrize("away", [killed, frozen])
async def test_a_library_client_plays_on_by_itself(server, redis, client, away):
    ada = await client(server)
    race = await ada.practice("bobby")
    line = secret_line(redis, race.id)
    await race.move(*line[:10])

    with away(redis):
        rest = asyncio.create_task(race.move(*line[10:]))
        await health_becomes(server, 503)
        assert not rest.done()

    assert await rest
    assert (await race.result()).standings[0].outcome == "cleared"
    assert (await ada.replay(race)).runs[0].moves == line == list(race.history.values())


async def test_an_outage_is_not_counted_towards_a_first_move(server, redis, join):
    ada, bo = await join(server), await join(server)
    await ranked(ada, bo)
    await ada.move("draw")
    redis.outage(120)
    redis.advance(15)
    assert await outcome(redis, bo) is None

    redis.advance(15)
    assert await outcome(redis, bo) == "absent"
    await ada.stop()
    await ada.result()
    assert redis.db.hget(f"sd:player:{bo.id}", "no_shows") is None


async def test_an_outage_is_not_counted_towards_an_absence(server, redis, join):
    ada, bo = await join(server), await join(server)
    code = await in_room(ada, bo)
    bo.cut()
    await eventually(lambda: redis.db.zscore("sd:due:service", f"gone:{bo.id}"))
    redis.advance(25)
    redis.outage(120)
    redis.advance(20)
    assert await outcome(redis, bo) is None
    assert bo.id in redis.db.hget(f"sd:room:{code}", "members")

    redis.advance(15)
    assert await outcome(redis, bo) == "absent"


async def test_the_short_outages_of_a_redis_that_keeps_crashing_add_up(server, redis):
    for _ in range(3):
        with killed(redis):
            await asyncio.sleep(0.3)
        await health_becomes(server, 200)
    assert int(redis.db.hget("sd:clock", "down") or 0) >= 900


async def test_it_is_an_outage_too_when_every_node_is_down(server, redis, join):
    ada, bo = await join(server), await join(server)
    await ranked(ada, bo)
    server.kill()
    redis.db.hincrby("sd:clock", "skew", 120_000)
    server.start()

    back = [await join(server, token=player.token) for player in (ada, bo)]
    for player in back:
        assert (await player.dealt())["race"] == ada.race
        await player.move("draw")
        await player.stop()
    end = await back[0].result()
    assert set(outcomes(end).values()) == {"stopped"} and not end["rated"]


@pytest.mark.parametrize(("seconds", "rated"), [(5, True), (11, False)])
async def test_only_a_long_outage_leaves_a_race_unrated(server, redis, join, seconds, rated):
    ada, bo = await join(server), await join(server)
    await ranked(ada, bo)
    redis.outage(seconds)
    await ada.play(secret_line(redis, ada.race))

    end = await bo.result()
    assert end["rated"] == rated and outcomes(end) == {ada.id: "cleared", bo.id: "beaten"}
    assert ("rating_change" in end["standings"][0]) == rated
    assert Strength.load(redis.db.hget(f"sd:player:{bo.id}", "rating:bobby")).races == rated
    for board, lines in ("rating", 2), ("fastest", 1):
        assert (await ada.do("get_leaderboard", game="bobby", board=board))[
            "total"
        ] == lines * rated

    await ranked(ada, bo)
    await ada.stop()
    await bo.stop()
    assert (await ada.result())["rated"]


async def test_a_race_whose_clock_runs_out_in_an_outage_is_unrated(server, redis, join):
    ada, bo = await join(server), await join(server)
    await ranked(ada, bo)
    await ada.play_to(2)
    redis.outage(400)

    end = await bo.result()
    assert set(outcomes(end).values()) == {"timeout"} and not end["rated"]


async def test_a_daily_gets_the_time_back(server, redis, join):
    ada = await join(server)
    start = await ada.begin("daily", game="bobby")
    line = secret_line(redis, ada.race)
    await ada.play(line[:10])
    redis.advance(100)
    # Longer than the whole clock.
    redis.outage(1000)
    down_at_start = int(redis.db.hget(f"sd:race:{ada.race}", "down"))

    def given_back():
        outage_ms = int(redis.db.hget("sd:clock", "down")) - down_at_start
        return ada.board["ends_at"] == start["ends_at"] + outage_ms and ada.board

    board = await eventually(given_back, "a board with the later end")
    ada = await join(server, token=ada.token)
    assert (await ada.dealt())["ends_at"] >= board["ends_at"] >= start["ends_at"] + 1_000_000
    await ada.play(line[10:])

    (standing,) = (await ada.result())["standings"]
    assert standing["outcome"] == "cleared" and 100_000 <= standing["time_ms"] < 160_000
    daily = await ada.do("get_leaderboard", game="bobby", board="daily", date=start["date"])
    assert daily["entries"][0]["time_ms"] == standing["time_ms"]


async def test_a_daily_still_runs_out_at_its_later_end(server, redis, join):
    ada = await join(server)
    await ada.begin("daily", game="bobby")
    redis.outage(1000)
    ends_at = (await ada.expect("board"))["ends_at"]
    redis.advance_to(ends_at - 30_000)
    await ada.move("draw")
    redis.advance(30)
    assert outcomes(await ada.result()) == {ada.id: "timeout"}


async def test_a_real_outage_of_over_ten_seconds(server, redis, join):
    ada, bo, cy = [await join(server) for _ in range(3)]
    await ranked(ada, bo)
    start = await cy.begin("daily", game="bobby")
    with killed(redis):
        await asyncio.sleep(10.1)
    await health_becomes(server, 200)

    given_back_ms = (await cy.expect("board"))["ends_at"] - start["ends_at"]
    assert given_back_ms > 10_000
    await cy.play(secret_line(redis, cy.race))
    (standing,) = (await cy.result())["standings"]
    assert standing["time_ms"] <= redis.now() - start["starts_at"] - given_back_ms
    await ada.stop()
    await bo.stop()
    assert not (await ada.result())["rated"]
