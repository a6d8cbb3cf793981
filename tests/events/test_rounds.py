"""Events of rounds, and what organisers can do."""

import asyncio
import datetime
import json
import subprocess
import sys
from pathlib import Path

import pytest

import samedeal_client as sd
from tests.rig.races import secret_line, secret_seed, verified
from tests.rig.waiting import eventually

from .evening import event_when, organise, play, points

CLEAR = 10_000


async def test_an_evening_from_invitation_to_spreadsheet(club, join, wire):
    host, screen = await join(club), await wire(club)
    players = [await join(club, name=f"={number}") for number in range(10)]
    games = ["bobby", "blondes_and_brunettes"]
    id = await organise(host, *players, games=games, rounds=2, open_table=True)
    await screen.do("watch_event", event=id)

    assert (await host.do("start_event", event=id))["round"] == 1
    starts = [await player.dealt() for player in players]
    assert len({(s["commitment"], s["starts_at"], s["mode"], s["event"]) for s in starts}) == 1
    assert (starts[0]["mode"], starts[0]["event"], starts[0]["round"]) == ("event", id, 1)
    assert sorted({s["race"]: len(s["players"]) for s in starts}.values()) == [3, 3, 4]
    await host.refused("not_allowed", "start_event", event=id)
    seed = secret_seed(club.redis, players[0].race)

    # A clear ends no other run, and one run keeps the whole round secret.
    last, *others = players
    others.sort(key=lambda player: player.race == last.race)
    for number, player in enumerate(others):
        await play(club.redis, player, CLEAR if number == 8 else 0)
    assert (await others[0].result())["seed"] is None
    for request in "get_replay", "watch", "race_ghost":
        await others[0].refused("not_revealed", request, race=others[0].race)
    for request in "get_analysis", "practice_from":
        own = {"race": others[0].race, "player": others[0].id, "seq": 0}
        await others[0].refused("not_revealed", request, **own)
    live = await screen.expect("event_live", running=1)
    assert (live["ranking"][0]["player"], len(live["ranking"])) == (others[8].player, 10)
    assert live["boards"][0]["score"] == 52
    assert set(points(await host.do("get_event", event=id)).values()) == {0}
    assert seed not in json.dumps([client.frames for client in (*players, host, screen)])

    await last.play_to(3)
    await last.stop()
    between = await event_when(host, id, racing=False)
    assert points(between) == {p.id: 7 for p in others[:8]} | {others[8].id: 18, last.id: 16}
    assert (await verified(screen, others[0].race)).seed == seed
    assert (await last.expect("event", round=1, racing=False))["own"]["rank"] == 2

    # One pauses and misses the round, and a latecomer plays it.
    late = await join(club, name="Поздно")
    await late.do("join_event", code=f"See {club.http}/#/event/{between['code'].lower()}.")
    await others[8].do("leave_event", event=id)
    await host.do("start_event", event=id)
    for player in *others[:8], last, late:
        assert (await player.dealt())["game"] == games[1]
        await play(club.redis, player, 60 if player is late else 0)
    final = await screen.expect("event", state="finished")
    by_round = {line["player"]["id"]: line["by_round"] for line in final["standings"]}
    assert [by_round[p.id] for p in (last, others[8], late)] == [[16, 8], [18, None], [None, 18]]

    results = (await screen.do("get_event_results", event=id, round=2))["results"]
    assert (results[0]["race"], results[0]["place"], len(results)) == (late.race, 1, 10)
    rows = (await screen.do("get_event_csv", event=id))["text"].split("\r\n")
    assert rows[1].startswith("1,'=0,24,") and len(rows) == 13
    assert (await last.do("list_events"))["own"] == []
    assert club.redis.db.ttl(f"sd:event_results:{id}") > 89 * 86_400
    assert not (await last.do("get_profile"))["ratings"][0]["races"]


async def test_an_organiser_ends_an_idle_round_removes_and_cancels(club, join):
    host, ada, bo, cy = [await join(club) for _ in range(4)]
    id = await organise(host, ada)
    await host.refused("not_allowed", "start_event", event=id)
    for player in bo, cy:
        await player.do("join_event", code=id)
    for request in "start_event", "end_round", "cancel_event":
        await ada.refused("not_allowed", request, event=id)
    await (await join(club, bot=True)).refused("not_allowed", "join_event", code=id)

    await ada.begin("practice", game="bobby")
    await host.do("start_event", event=id)
    for player in ada, bo, cy:
        await player.dealt()
    await ada.play_to(2)
    await host.refused("not_allowed", "end_round", event=id)
    await host.do("remove_entrant", event=id, player=cy.id)
    await cy.expect("progress", player=cy.id, outcome="stopped")
    await cy.refused("not_allowed", "join_event", code=id)
    club.redis.advance(31)
    await host.do("end_round", event=id)
    assert points(await event_when(host, id, racing=False)) == {ada.id: 4, bo.id: 1}

    await host.do("start_event", event=id)
    for player in ada, bo:
        await player.dealt()
    assert (await host.do("cancel_event", event=id))["cancelled"]
    for player in ada, bo:
        await play(club.redis, player, 30 if player is bo else 0)
    await bo.result()
    assert points(await host.do("get_event", event=id)) == {ada.id: 4, bo.id: 1}
    assert not club.redis.db.exists(f"sd:event_races:{id}")


async def test_it_goes_on_without_its_organiser_and_ends_without_its_players(club, join, wire):
    host, ada, bo, reader = *[await join(club) for _ in range(3)], await wire(club)
    id = await organise(host, ada, bo, starts_at=club.redis.now() + 600_000, listed=True)
    assert id in [event["event"] for event in (await reader.do("list_events"))["events"]]
    club.redis.advance(600)
    for player in ada, bo:
        await player.dealt()
        await player.stop()
    await event_when(reader, id, racing=False)

    await host.close()
    await eventually(lambda: not club.redis.db.hexists(f"sd:player:{host.id}", "conn"))
    club.redis.advance(61)
    await eventually(lambda: not club.redis.db.zscore("sd:due:service", f"gone:{host.id}"))
    bo.cut()
    club.redis.advance(100)
    bo = await join(club, token=bo.token)
    club.redis.advance(21)
    for player in ada, bo:
        assert (await player.dealt())["round"] == 2
        await player.stop()
        await player.close()
    await event_when(reader, id, racing=False)
    await eventually(lambda: not club.redis.db.hexists(f"sd:player:{bo.id}", "conn"))
    club.redis.advance(3600)
    final = await event_when(reader, id, state="finished")
    assert (final["round"], points(final)) == (2, {ada.id: 2, bo.id: 2})
    assert id not in [event["event"] for event in (await reader.do("list_events"))["events"]]


async def test_best_of_three_starts_when_full_and_a_series_sums(club, join):
    ada, bo = await join(club), await join(club)

    async def match(organiser, series):
        terms = {"rounds": 2, "size": 2, "pause_s": 0, "series": series}
        id = await organise(organiser, ada, bo, **terms)
        await (await join(club)).refused("not_allowed", "join_event", code=id)
        for _ in range(2):
            for player in ada, bo:
                await player.dealt()
                await play(club.redis, player, 30 if player is ada else 0)
        await event_when(ada, id, state="finished")
        return id

    first, second, of_another = (
        await match(ada, "Winter"),
        await match(ada, "WINTER"),
        await match(bo, "Winter"),
    )
    series = await bo.do("get_series", event=first)
    assert [event["event"] for event in series["events"]] == [second, first]
    assert points(series) == {ada.id: 8, bo.id: 0}
    assert points(await bo.do("get_series", event=of_another)) == {ada.id: 4, bo.id: 0}


async def test_a_ban_hides_a_player_and_loses_none_of_their_season(club, join):
    ada, bo = await join(club), await join(club)
    id = await organise(bo, ada, bo, rounds=1, size=2, series="Spring")
    for player in ada, bo:
        await player.dealt()
    await play(club.redis, ada, 30)
    club.redis.db.hset(f"sd:player:{ada.id}", "banned", 1)
    await bo.stop()
    assert points(await event_when(bo, id, state="finished")) == {bo.id: 0}
    assert points(await bo.do("get_series", event=id)) == {bo.id: 0}
    club.redis.db.hdel(f"sd:player:{ada.id}", "banned")
    assert points(await bo.do("get_series", event=id)) == {ada.id: 2, bo.id: 0}


async def test_a_game_of_a_later_release_is_ranked_without_its_boards(club, join, wire):
    ada, bo, screen = await join(club), await join(club), await wire(club)
    id = await organise(ada, ada, bo, size=2, open_table=True)
    for player in ada, bo:
        await player.dealt()
    club.redis.db.hset(f"sd:race:{ada.race}", "game", "from_the_future")
    await screen.do("watch_event", event=id)
    live = await screen.expect("event_live")
    assert (len(live["ranking"]), live["boards"]) == (2, [])
    club.redis.db.hset(f"sd:race:{ada.race}", "game", "bobby")


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"format": "swiss"}, "rounds and arena"),
        ({"games": ["no_such_game"]}, "no_such_game"),
        ({"minutes": 5}, "only with the format `arena`"),
        ({"rounds": 21}, "20"),
        ({"name": " "}, "1 to 60"),
        ({"starts_at": 1_700_000_000}, "in the past"),
        ({"starts_at": 2**60}, "a year away"),
        ({"entrants": "cats"}, "people, bots, mixed"),
    ],
)
async def test_wrong_terms_are_refused_by_name(running_club, join, terms, cause):
    ada, usual = await join(running_club), {"name": "Night", "format": "rounds", "games": ["bobby"]}
    assert cause in (await ada.refused("bad_message", "create_event", **usual | terms))["message"]


async def test_creating_twice_makes_one_event_and_too_many_are_refused(start_server, join):
    server = start_server(no_rate_limits=False)
    ada, bo = await join(server), await join(server)
    assert await organise(ada) == await organise(ada)
    for rounds in range(4, 13):
        await organise(ada, rounds=rounds)
    terms = {"name": "One more", "format": "arena", "games": ["bobby"]}
    await ada.refused("not_allowed", "create_event", **terms)
    for rounds in range(1, 10):
        await organise(bo, rounds=rounds)
    await bo.refused("rate_limited", "create_event", **terms)


async def test_an_operators_event_recurs_until_it_is_called_off(server, redis, admin, wire):
    reader = await wire(server)
    at = datetime.datetime.now(datetime.UTC) + datetime.timedelta(hours=2)
    when = "--at", f"{at:%Y-%m-%d %H:%M}", "--every", "day"
    assert "no time zone" in admin("schedule-event", "Noon", *when, "--zone", "Mars", fails=True)
    admin("schedule-event", "Noon", *when, "--minutes", "5")
    (first,) = (await reader.do("list_events"))["events"]
    redis.advance(7200)
    await event_when(reader, first["event"], state="running")
    redis.advance(301)
    assert (await event_when(reader, first["event"], state="finished"))["cancelled"]
    (second,) = (await reader.do("list_events"))["events"]
    assert second["starts_at"] == first["starts_at"] + 86_400_000
    assert second["code"] in admin("events")
    admin("cancel-event", second["code"])
    assert (await reader.do("list_events"))["events"] == []


async def test_a_bot_and_the_library_play_an_event_to_its_end(club, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEDEAL_CONFIG_DIR", str(tmp_path))

    def samedeal(*words):
        command = [Path(sys.executable).with_name("samedeal"), *words, "-s", club.address]
        return subprocess.run(command, capture_output=True, check=True, timeout=120).stdout

    async with sd.connect(club.address, name="Ада") as ada:
        terms = {"rounds": 2, "size": 2, "pause_s": 0, "entrants": "mixed"}
        event = await ada.join_event(await ada.create_event("Mixed", "rounds", "bobby", **terms))
        bot = asyncio.create_task(asyncio.to_thread(samedeal, "bot", "--event", event.code))
        rounds = []
        while race := await ada.next_event_race(event):
            rounds.append(race.header.round)
            await race.move(*secret_line(club.redis, race.id)[:1])
            await race.stop()
        assert rounds == [1, 2] and b"Mixed: finished, round 2 of 2" in await bot
        assert (await ada.event(event.code)).own.rank == 2
    saved = await asyncio.to_thread(samedeal, "event", event.code, "--csv")
    assert saved.startswith(b"\xef\xbb\xbfRank,") and "\r\n2,Ада,0," in saved.decode()
