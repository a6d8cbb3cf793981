"""Being known without the seat, and what a player is told of deadlines and endings."""

import pytest

from samedeal_client import HelloRequired, connect
from tests.rig.races import in_room, ranked
from tests.rig.waiting import eventually


async def test_identify_admits_and_takes_no_seat(start_server, join, wire):
    server = start_server(invite_key="club")
    ada = await join(server, name="Ada", invite="club")
    await ada.begin("daily", game="bobby")
    onlooker = await wire(server)
    await onlooker.refused("invite_required", "identify", invite="wrong")
    await onlooker.refused("bad_token", "identify", token="unknown")
    await onlooker.refused("hello_required", "list_races")

    known = await onlooker.do("identify", token=ada.token)
    assert (known["player"], known["connected"]) == (ada.player, True)
    assert (known["race"], known["game"], known["mode"]) == (ada.race, "bobby", "daily")
    await onlooker.refused("hello_required", "stop", race=ada.race)
    await ada.move("draw")
    await ada.stop()
    await ada.result()
    assert (await onlooker.do("get_daily", game="bobby"))["own"]["player"] == ada.player
    assert (await onlooker.do("get_leaderboard", game="bobby", board="daily"))["own"]["rank"] == 1
    assert (await onlooker.do("get_profile"))["player"] == ada.player
    assert "race" not in await onlooker.do("identify", token=ada.token)

    async with connect(server.address, anonymous=True) as projector:
        with pytest.raises(HelloRequired):
            await projector.list_races()
        assert (await projector.identify(invite="club.")).player is None
        server.kill()
        server.start()
        assert (await projector.list_races()).total == 0


async def test_a_hello_that_gives_way_replaces_only_its_own_client(shared_server, join, wire):
    phone = await join(shared_server, client="phone")
    desk = await wire(shared_server)
    polite = {"protocol": 1, "token": phone.token, "take_over": False}
    await desk.refused("seat_taken", "hello", **polite, client="desk")
    await desk.refused("seat_taken", "hello", **polite)
    await phone.do("set_name", name="Still here")

    again = await join(shared_server, token=phone.token, take_over=False, client="phone")
    assert await phone.closed() == 4001
    await again.close()

    async def is_free():
        return not (await desk.do("identify", token=phone.token))["connected"]

    await eventually(is_free)
    await desk.do("hello", **polite, client="desk")


async def test_a_watcher_can_ask_for_the_result_that_it_missed(shared_server, join, wire):
    ada, bo = await join(shared_server), await join(shared_server)
    code = await in_room(ada, bo)
    await ada.stop()
    await bo.stop()
    end = await ada.result()
    watcher = await wire(shared_server)
    await watcher.do("watch_room", code=code, latest=True)
    assert (await watcher.result(ada.race))["standings"] == end["standings"]


async def test_deadlines_are_sent_and_an_unrated_race_says_why(server, redis, join):
    ada, bo = await join(server), await join(server)
    start = await ranked(ada, bo)
    assert (start["first_move_by"] - start["starts_at"], start["reconnect_ms"]) == (30_000, 60_000)
    await ada.move("draw")
    redis.outage(20)
    await ada.stop()
    await bo.stop()
    end = await ada.result()
    assert (end["rated"], end["unrated_because"]) == (False, "outage")
    assert end["move_counts"] == {ada.id: 1, bo.id: 0}

    await in_room(ada, bo)
    assert (ada.start["idle_ms"], "idle_ms" in start) == (30_000, False)
    for player in ada, bo:
        await player.stop()

    alone = await ada.begin("practice", game="bobby")
    await ada.stop()
    assert not {"first_move_by", "reconnect_ms", "unrated_because"} & {*alone, *await ada.result()}
