"""What has moved to the archive reads as it did in Redis."""

import json

from tests.accounts.members import PASSWORD, claim, download
from tests.archive.moving import LINGER_S, archived, count, let_go, text_of_races
from tests.compat import store_text
from tests.compat.frozen import HERE, read
from tests.events.evening import event_when, organise, play
from tests.features.results import beat, daily_run
from tests.rig.races import in_room, ranked, secret_line, verified
from tests.rig.waiting import eventually
from tests.spec.recording import set_clock

DAY_S = 86_400


async def answers(client, *requests):
    return [{**await client.do(**request), "ref": None} for request in requests]


async def watched(client, race):
    first = len(client.frames)
    await client.do("watch", race=race)
    await client.result(race)
    return [{**frame, "ref": None} for frame in client.frames[first:]]


async def test_a_race_is_the_same_once_redis_has_let_go(
    start_server, redis, join, wire, admin, archive_url
):
    server = start_server(archive_url=archive_url)
    ada, bo, looker = await join(server, name="Ada"), await join(server), await wire(server)
    race = (await ranked(ada, bo))["race"]
    await ada.play(secret_line(redis, race))
    await bo.result()
    requests = {"type": "get_replay", "race": race}, {"type": "get_profile", "player": bo.id}

    async def seen():
        suspects = admin("suspects", "--ms-per-card", 5000, "--archive-url", archive_url)
        assert race in suspects
        own = await bo.ask("sync", race=race) | {"ref": None}
        return await answers(looker, *requests), await watched(looker, race), own, suspects

    before = await seen()
    await let_go(redis, f"sd:race:{race}")
    assert await seen() == before
    assert not redis.db.exists(f"sd:race:{race}"), "looking stores nothing"
    assert server.metric("samedeal_archived_total") == 1
    for unknown in "nosuchrace", "a\0b", "'; --":
        await looker.refused("not_found", "get_replay", race=unknown)

    assert (
        json.loads(admin("replay", race, "-o", "-", "--archive-url", archive_url))["race"] == race
    )
    assert "no --archive-url" in admin("replay", race, fails=True)
    assert "fastest" in admin("strike", race, ada.id, "--archive-url", archive_url)
    assert "no board" in admin("strike", race, bo.id, "--archive-url", archive_url)
    admin("rename", ada.id, "Polite")
    assert (await bo.do("get_profile"))["races"][0]["opponent"]["name"] == "Polite"
    ghost = await bo.begin("race_ghost", race=race, player=ada.id)
    assert ghost["commitment"] == before[0][0]["record"]["commitment"]

    await bo.stop()
    await bo.result()
    redis.advance(400 * DAY_S)
    await let_go(redis, f"sd:race:{bo.race}")
    await verified(looker, race)


async def test_an_archived_race_is_analysed_practised_and_served_over_http(
    start_server, redis, join, sqlite_url
):
    server = start_server(archive_url=sqlite_url)
    ada, bo = await join(server), await join(server)
    race = (await beat(ada, bo))["race"]
    paths = f"/api/races/{race}", f"/replay/{race}", f"/api/players/{ada.id}"
    before = [server.get(path) for path in paths]
    assert {status for status, _ in before} == {200}
    await let_go(redis, f"sd:race:{race}")

    assert [server.get(path) for path in paths] == before
    assert (await bo.do("get_analysis", race=race, player=bo.id))["race"] == race
    practice = await bo.begin("practice_from", race=race, player=bo.id, seq=0)
    assert practice["commitment"] == json.loads(before[0][1])["commitment"]


async def test_seals_rooms_and_rematches_outlast_the_move(start_server, redis, join, sqlite_url):
    set_clock(redis, (redis.now() // (DAY_S * 1000) + 1) * DAY_S * 1000)
    server = start_server(archive_url=sqlite_url)
    ada, bo, cy, di, eve = [await join(server) for _ in range(5)]
    daily = (await daily_run(eve))["race"]
    rated = (await beat(ada, bo))["race"]
    code = await in_room(cy, di)
    for player in cy, di:
        await player.stop()
    of_room = (await cy.result())["race"]
    await let_go(redis, f"sd:race:{daily}", f"sd:race:{rated}")

    for request in "get_replay", "watch", "race_ghost":
        await ada.refused("not_revealed", request, race=daily)
    assert (await cy.do("join_room", code=code))["last"]["race"] == of_room
    await cy.refused("not_found", "rematch", race=rated)
    assert not redis.db.exists(f"sd:race:{rated}")

    await ada.do("rematch", race=rated)
    redis.advance(LINGER_S)
    await eventually(lambda: redis.db.zscore("sd:archived", f"race:{rated}") > redis.now())
    await bo.expect("rematch_offer", race=rated, players=[ada.id])
    await bo.do("rematch", race=rated)
    assert (await ada.dealt())["mode"] == "rematch"

    for player in cy, di:
        await player.do("leave_room")
    redis.advance(DAY_S)
    await let_go(redis, f"sd:race:{rated}", f"sd:race:{of_room}")
    await verified(eve, daily)


async def test_an_event_and_its_season_follow_renames_and_bans_and_keep_their_time(
    start_server, redis, join, wire, admin, archive_url
):
    server = start_server(archive_url=archive_url, keep_races_days=200)
    ada, bo, looker = await join(server), await join(server), await wire(server)
    id = await organise(ada, ada, bo, rounds=1, series="Winter")
    await ada.do("start_event", event=id)
    for player, moves in (ada, 30), (bo, 3):
        await player.dealt()
        await play(redis, player, moves)
    code = (await event_when(ada, id, state="finished"))["code"]
    kinds = "get_event", "watch_event", "get_event_results", "get_series", "get_event_csv"
    requests = [{"type": kind, "event": code} for kind in kinds]
    before = await answers(looker, *requests)

    await let_go(redis, f"sd:event_results:{id}", f"sd:entrants:{id}", f"sd:race:{ada.race}")
    redis.advance(199 * DAY_S)
    server.stop()
    looker = await wire(server.start())
    assert await answers(looker, *requests) == before
    await verified(looker, ada.race)
    admin("rename", bo.id, "Polite")
    admin("ban", ada.id)
    for kind in "get_event", "get_series":
        standings = (await looker.do(kind, event=id))["standings"]
        assert [line["player"]["name"] for line in standings] == ["Polite"]

    redis.advance(DAY_S)
    await eventually(lambda: not count(archive_url, "races"), "the race's time to end")
    assert count(archive_url, "runs") == count(archive_url, "events") == 0
    await looker.refused("not_found", "get_replay", race=ada.race)
    await looker.refused("not_found", "get_event", event=code)


async def test_the_races_of_release_1_0_0_move_over_by_themselves(
    start_server, redis, wire, sqlite_url
):
    facts = read(HERE / "v1" / "store.json")
    store_text.load(redis, HERE / "v1" / "store.txt")
    settled = [key for key in redis.db.keys("sd:race:*") if redis.db.hexists(key, "record")]
    set_clock(redis, facts["now"] + DAY_S * 1000)
    looker = await wire(start_server(archive_url=sqlite_url))
    await let_go(redis, *settled)
    replays = [(ask, answer) for ask, answer in facts["reads"] if answer["type"] == "replay"]
    assert len(replays) >= 10
    for request, answer in replays:
        assert (await looker.do(**request))["record"] == answer["record"]


async def test_a_deleted_player_is_erased_from_records_that_still_verify(
    start_server, redis, join, archive_url
):
    server = start_server(archive_url=archive_url)
    ada, bo = await join(server, name="Lovelace"), await join(server, name="Babbage")
    races = [(await beat(ada, bo))["race"]]
    await let_go(redis, f"sd:race:{races[0]}")
    races.append((await beat(ada, bo))["race"])
    await archived(redis)
    races.append((await bo.begin("race_ghost", race=races[0], player=ada.id))["race"])

    assert [record["race"] for record in (await download(ada))["replays"]] == races[1::-1]
    # A race that is too old for the history is in the download all the same.
    redis.db.rpop(f"sd:history:{ada.id}")
    assert [record["race"] for record in (await download(ada))["replays"]] == races[1::-1]
    await (await claim(ada)).do("delete_account", password=PASSWORD)
    await eventually(lambda: "Lovelace" not in redis.db.hget(f"sd:race:{races[1]}", "seats"))
    await bo.stop()
    await bo.result()
    await archived(redis)
    redis.advance(30)
    await eventually(lambda: not redis.db.exists("sd:erasures"), "the erasure")

    for race in races:
        names = {run.player.name for run in (await verified(bo, race)).runs}
        assert names == {"Babbage", "Anonymous"}
    in_redis = json.dumps([redis.db.hgetall(f"sd:race:{race}") for race in races])
    for stored in text_of_races(archive_url), in_redis:
        assert "Babbage" in stored and "Lovelace" not in stored and ada.id not in stored
    assert "Lovelace" not in json.dumps(await bo.do("get_profile"))
