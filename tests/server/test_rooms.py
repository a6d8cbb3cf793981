"""Rooms by code."""

import asyncio

from samedeal_server.ids import CODE_ALPHABET
from tests.rig.races import in_room


async def test_the_race_starts_when_the_seats_are_full(shared_server, join):
    ada, bo, cy = [await join(shared_server) for _ in range(3)]
    room = await ada.do("create_room", game="blondes_and_brunettes", seats=3, time_limit_s=90)
    assert (room["players"], room["seats"], room["chosen_seed"]) == ([ada.player], 3, False)
    await bo.do("join_room", code=room["code"])
    await ada.expect("room", players=[ada.player, bo.player])
    assert ada.start is None

    await cy.do("join_room", code=room["code"])
    start = await ada.dealt()
    assert start == await bo.dealt() == await cy.dealt()
    assert start["players"] == [ada.player, bo.player, cy.player]
    assert (start["mode"], start["ends_at"] - start["starts_at"]) == ("room", 90_000)
    assert [frame["type"] for frame in ada.frames[-3:]] == ["room", "race_start", "board"]


async def test_a_code_has_no_look_alikes_and_is_accepted_as_typed(shared_server, join):
    assert not set(CODE_ALPHABET) & set("0O1IL2Z5S8B")
    code = (await (await join(shared_server)).do("create_room", game="bobby", seats=8))["code"]
    assert set(code) <= set(CODE_ALPHABET)
    for typed in code.lower(), f" {code[:3]}-{code[3:]} ", " ".join(code), f"{code[:2]}–{code[2:]}":
        assert (await (await join(shared_server)).do("join_room", code=typed))["code"] == code


async def test_only_as_many_get_in_as_there_are_seats(shared_server, join):
    host, *guests = [await join(shared_server) for _ in range(6)]
    code = (await host.do("create_room", game="bobby"))["code"]
    answers = await asyncio.gather(*(guest.ask("join_room", code=code) for guest in guests))
    assert [answer["code"] for answer in answers].count("room_full") == 4
    assert len((await host.dealt())["players"]) == 2


async def test_a_room_passes_to_the_next_player_and_expires_when_empty(server, redis, join):
    ada, bo, cy = [await join(server) for _ in range(3)]
    code = (await ada.do("create_room", game="bobby", seats=4))["code"]
    for guest in bo, cy:
        await guest.do("join_room", code=code)
    await bo.refused("not_allowed", "start_room")

    assert (await ada.do("leave_room"))["type"] == "left_room"
    await cy.expect("room", players=[bo.player, cy.player])
    await bo.close()
    await cy.expect("room", players=[cy.player])
    await cy.refused("not_allowed", "start_room")
    await cy.do("leave_room")
    await ada.refused("not_found", "join_room", code=code)
    assert redis.db.keys("sd:room:*") == []


async def test_waiting_in_one_place_makes_a_player_busy_for_others(server, join):
    ada, bo = await join(server), await join(server)
    code = (await ada.do("create_room", game="bobby"))["code"]
    for request in "queue", "practice", "daily", "create_room":
        assert "room" in (await ada.refused("busy", request, game="bobby"))["message"]
    assert (await ada.do("join_room", code=code))["players"] == [ada.player]

    await bo.do("queue", game="bobby")
    await bo.do("queue", game="bobby")
    await bo.refused("busy", "queue", game="blondes_and_brunettes")
    assert "queue" in (await bo.refused("busy", "join_room", code=code))["message"]
    await bo.do("leave_queue")
    await bo.do("join_room", code=code)
    await bo.dealt()


async def test_the_host_starts_early_and_the_room_lasts_between_races(shared_server, join):
    ada, bo, late = [await join(shared_server) for _ in range(3)]
    code = (await ada.do("create_room", game="bobby", seats=5, seed="club night"))["code"]
    assert (await bo.do("join_room", code=code))["chosen_seed"]
    await ada.do("start_room")
    first = await ada.dealt()
    await bo.dealt()
    assert first["chosen_seed"]
    assert (await late.do("join_room", code=code))["race"] == first["race"]
    await ada.refused("not_allowed", "start_room")
    for player in ada, bo:
        await player.stop()
    assert (await ada.result())["seed"] == "club night"

    # A newcomer counts as ready, so the two who raced are the last to say yes.
    for player in ada, bo:
        await player.do("rematch", race=first["race"])
    second = await late.dealt()
    assert second["players"] == [ada.player, bo.player, late.player]
    assert not second["chosen_seed"] and second["commitment"] != first["commitment"]


async def test_after_a_race_starting_something_else_leaves_the_room(shared_server, join):
    ada, bo = await join(shared_server), await join(shared_server)
    code = await in_room(ada, bo)
    for player in ada, bo:
        await player.stop()
    await ada.begin("practice", game="bobby")
    await ada.expect("left_room")
    await bo.expect("room", players=[bo.player])

    cy = await join(shared_server)
    await cy.do("join_room", code=code)
    assert (await bo.dealt())["players"] == [bo.player, cy.player]


async def test_a_room_that_newcomers_filled_during_a_race_starts_when_that_ends(
    shared_server, join
):
    ada, bo, cy, di = [await join(shared_server) for _ in range(4)]
    code = await in_room(ada, bo)
    for leaver, newcomer in (ada, cy), (bo, di):
        await leaver.do("leave_room")
        await newcomer.do("join_room", code=code)
    for player in ada, bo:
        await player.stop()
    assert (await cy.dealt())["players"] == [cy.player, di.player]
