"""A room through absences, changes of its terms and its host's other powers."""

import asyncio

import samedeal_client as samedeal
from tests.rig.races import in_room
from tests.rig.waiting import eventually


async def drop(club, client):
    client.cut()
    await eventually(lambda: not club.redis.db.hexists(f"sd:player:{client.id}", "conn"))


async def stay_away(club, client, seconds):
    await drop(club, client)
    club.redis.advance(seconds)
    await eventually(lambda: club.redis.db.hexists(f"sd:player:{client.id}", "gone"))


async def gather(host, *guests, **options):
    code = (await host.do("create_room", game="bobby", **options))["code"]
    for guest in guests:
        await guest.do("join_room", code=code)
    return code


async def test_the_link_outlasts_everyone_and_the_race_waits_for_the_host(club, join):
    ada, bo, cy = [await join(club) for _ in range(3)]
    code = await gather(ada, bo, seats=3)
    await stay_away(club, ada, 20 * 60)
    await stay_away(club, bo, 30 * 60)

    room = await cy.do("join_room", code=code)
    assert room["players"] == [ada.player, bo.player, cy.player]
    bo = await join(club, token=bo.token)
    await cy.expect("room", status={ada.id: "away", bo.id: "here", cy.id: "here"})
    assert cy.start is None
    ada = await join(club, token=ada.token)
    assert ada.welcome["room"] == code
    assert (await ada.dealt())["players"] == room["players"]


async def test_those_who_stay_away_lose_their_seats_in_the_end(club, join):
    ada, bo = await join(club), await join(club)
    code = await gather(ada, bo, seats=3)
    await drop(club, ada)
    club.redis.advance(36 * 60)
    await bo.expect("room", players=[bo.player])
    await drop(club, bo)
    club.redis.advance(36 * 60)
    await eventually(lambda: not club.redis.db.exists(f"sd:room:{code}"))
    assert "room" not in (await join(club, token=bo.token)).welcome


async def test_a_newcomer_takes_the_seat_of_a_guest_who_is_gone(club, join, wire):
    ada, bo, cy = [await join(club) for _ in range(3)]
    code = await in_room(ada, bo)
    for player in ada, bo:
        await player.stop()
    await drop(club, bo)
    invited = await wire(club)
    assert (await invited.do("watch_room", code=code))["full"]
    await cy.refused("room_full", "join_room", code=code)
    club.redis.advance(61)
    await invited.expect("watching_room", full=False)
    await cy.do("join_room", code=code)
    assert (await ada.dealt())["players"] == [ada.player, cy.player]


async def test_a_race_starts_without_those_who_are_away(club, join):
    ada, bo, cy = [await join(club) for _ in range(3)]
    code = await gather(ada, bo, seats=4)
    await drop(club, bo)
    await ada.refused("not_allowed", "start_room")
    await cy.do("join_room", code=code)
    await ada.do("start_room")
    for player in ada, cy:
        assert (await player.dealt())["players"] == [ada.player, cy.player]
    await ada.expect("room", status={ada.id: "racing", bo.id: "away", cy.id: "racing"})
    for player in ada, cy:
        await player.stop()

    # Those who are ready wait a minute for one who has dropped, and no longer.
    await ada.do("rematch", race=ada.race)
    room = await cy.do("set_ready", ready=True)
    assert room["status"] == {ada.id: "ready", bo.id: "away", cy.id: "ready"}
    assert "race" not in room
    club.redis.advance(61)
    assert (await ada.dealt())["players"] == [ada.player, cy.player]


async def test_the_host_changes_the_terms_and_need_not_play(club, join):
    ada, bo, cy = [await join(club) for _ in range(3)]
    code = await gather(ada, bo, seats=3, time_limit_s=90, host_plays=False, open_table=True)
    assert not (await cy.do("join_room", code=code))["full"]
    await bo.refused("not_allowed", "change_room", seats=4)
    await ada.refused("not_allowed", "change_room", seats=2, host_plays=True)
    await ada.refused("bad_message", "change_room", game="chess")
    room = await ada.do("change_room", game="bobby", seats=2, open_table=False)
    assert (room["time_limit_s"], room["full"], room["open_table"]) == (90, True, False)
    room = await ada.do("change_room", game="blondes_and_brunettes")
    assert room["time_limit_s"] != 90 and not room["host_plays"]
    await ada.do("change_room", time_limit_s=120)

    await ada.do("start_room")
    start = await bo.dealt()
    assert (start["game"], start["players"]) == ("blondes_and_brunettes", [bo.player, cy.player])
    assert start["ends_at"] - start["starts_at"] == 120_000
    await ada.expect("room", race=start["race"])
    assert ada.start is None
    await ada.do("leave_room")
    await bo.expect("room", players=[bo.player, cy.player], host_plays=True)


async def test_the_host_ends_a_race_of_idle_players_and_the_room_keeps_count(club, join, wire):
    ada, bo = await join(club), await join(club)
    code = await in_room(ada, bo, seed="test-0")
    club.redis.advance(25)
    await ada.play_to(2)
    club.redis.advance(6)
    await ada.refused("not_allowed", "end_room_race")
    await ada.stop()
    await bo.refused("not_allowed", "end_room_race")
    await ada.do("end_room_race")
    end = await bo.result()
    assert end["ended_by_host"] == [bo.id]

    last = {"race": ada.race, "game": "bobby", "standings": end["standings"]}
    tally = {ada.id: {"wins": 1, "races": 1}, bo.id: {"wins": 0, "races": 1}}
    await bo.expect("room", last=last, tally=tally)
    assert (await (await wire(club)).do("watch_room", code=code))["last"] == last

    await ada.do("start_room")
    for player in ada, bo:
        await player.dealt()
        await player.stop()
    await bo.expect("room", tally={ada.id: {"wins": 1, "races": 2}, bo.id: {"wins": 0, "races": 2}})


async def test_the_host_removes_a_member_and_may_bar_them(club, join):
    ada, bo = await join(club), await join(club)
    code = await in_room(ada, bo)
    await bo.refused("not_allowed", "remove_member", player=ada.id)
    await ada.refused("not_allowed", "remove_member", player=ada.id)
    await ada.stop()
    for _ in range(2):
        assert (await ada.do("remove_member", player=bo.id))["players"] == [ada.player]
    await bo.expect("left_room", reason="removed")
    assert (await bo.result())["ended_by_host"] == [bo.id]

    await ada.do("change_room", seats=3)
    await bo.do("join_room", code=code)
    await ada.do("remove_member", player=bo.id, bar=True)
    await bo.refused("not_allowed", "join_room", code=code)


async def test_a_refused_or_cancelled_start_keeps_the_room(club, join):
    ada, bo, cy, di = [await join(club) for _ in range(4)]
    full = await in_room(cy, di)
    code = await gather(ada, seats=3, yields=True)
    await bo.do("join_room", code=code)
    await ada.refused("room_full", "join_room", code=full)
    await ada.refused("bad_message", "race_house", game="bobby", level="none")
    await ada.do("queue", game="bobby")
    await bo.expect("room", status={ada.id: "away", bo.id: "here"})
    await ada.do("leave_queue")
    await bo.expect("room", status={ada.id: "here", bo.id: "here"})

    practice = await ada.begin("practice", game="bobby")
    await ada.do("start_room")
    assert (await ada.dealt())["players"] == [ada.player, bo.player]
    await ada.result(practice["race"])
    await ada.stop()
    await ada.begin("race_house", game="bobby", level="easy")
    await ada.expect("left_room")


async def test_a_practice_goes_on_until_another_race_seats_its_player(club, join):
    ada, bo = await join(club), await join(club)
    practice = await ada.begin("practice", game="bobby")
    await ada.do("queue", game="bobby")
    await ada.do("leave_queue")
    await ada.do("create_room", game="bobby", yields=True)
    await ada.do("leave_room")
    await ada.move("draw")

    for player in ada, bo:
        await player.do("queue", game="bobby")
    assert (await ada.dealt())["mode"] == "ranked"
    assert (await ada.result(practice["race"]))["standings"][0]["outcome"] == "stopped"


async def test_the_library_hosts_a_room_for_one_who_practises_meanwhile(club, join):
    cy = await join(club)
    async with samedeal.connect(club.ws) as ada, samedeal.connect(club.ws) as bo:
        room = await ada.create_room("bobby", seats=3, host_plays=False)
        await bo.practice("bobby")
        await bo.join_room(room.code, yields=True)
        await cy.do("join_room", code=room.code)
        assert (await bo.set_ready()).status[bo.player.id] == "ready"
        assert (await ada.change_room(time_limit_s=300)).time_limit_s == 300
        race, _ = await asyncio.gather(bo.next_race(), ada.start_room_for_others())
        assert race.mode == "room"
        await ada.remove_member(cy.id)
        club.redis.advance(31)
        await ada.end_room_race()
        assert (await race.result()).ended_by_host == [cy.id, bo.player.id]
