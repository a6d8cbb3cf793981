"""A live race whose keys are damaged is voided, and nothing else suffers."""

import asyncio
import json

import pytest

from samedeal_server.races.shapes import RaceState
from samedeal_server.races.voiding import voiding_if_damaged
from samedeal_server.storage.store import store_for_operator
from tests.events.evening import event_when, organise, play, points
from tests.features.conftest import Club
from tests.rig.races import in_room, ranked, secret_line, verified
from tests.rig.waiting import eventually


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """Unlike the usual club, it logs errors."""
    club = Club(tmp_path_factory.mktemp("damaged"))
    try:
        club.redis.start()
        yield club.start()
    finally:
        club.stop()
        club.redis.kill()
    assert "Traceback" not in club.log()


def spoil(db, key, how):
    with db.pipeline() as at_once:
        if isinstance(how, dict):
            at_once.hset(key, mapping=how)
        else:
            at_once.delete(key)
            if how == "a list":
                at_once.rpush(key, "what")
            elif how != "deleted":
                at_once.set(key, how)
        at_once.execute()


def key_of(kind, player):
    return f"sd:{kind}:{player.race}" + ("" if kind == "race" else f":{player.id}")


async def is_voided(client, race):
    end = await client.result(race)
    assert "called off" in end["voided"] and (end["seed"], end["rated"]) == (None, False)
    assert {standing["outcome"] for standing in end["standings"]} == {"voided"}


DAMAGE = [
    *((kind, how) for kind in ("race", "run", "log") for how in ("deleted", "a list")),
    ("race", {"seats": "{"}),
    ("race", {"starts_at": "soon"}),
    ("run", {"seq": "many"}),
    ("log", "\0\0\0"),
]


@pytest.mark.parametrize(("kind", "how"), DAMAGE, ids=str)
async def test_a_damaged_race_is_voided_and_its_players_are_told_and_freed(
    club, join, wire, kind, how
):
    ada, bo, cy, watcher = await join(club), await join(club), await join(club), await wire(club)
    await cy.begin("race_house", game="bobby", level="easy")
    await ranked(ada, bo)
    race, line = ada.race, secret_line(club.redis, ada.race)
    await ada.play(line[:3])
    await watcher.do("watch", race=race)

    spoil(club.redis.db, key_of(kind, ada), how)
    await ada.send("move", race=race, seq=4, move=line[3])
    await cy.move("draw")
    assert cy.race in [each["race"] for each in (await watcher.do("list_races"))["races"]]
    for client in ada, bo, watcher:
        await is_voided(client, race)
    (logged,) = [json.loads(line) for line in club.log().splitlines() if f'"{race}"' in line]
    assert logged["event"] == "race_voided" and key_of(kind, ada) in logged["cause"]

    await ada.refused("run_over", "move", race=race, seq=5, move="draw")
    assert "called off" in (await ada.refused("not_found", "get_replay", race=race))["message"]
    assert (await ada.do("get_profile"))["total"] == 0
    back = await join(club, token=bo.token)
    assert (back.welcome["race"], back.welcome["awaiting"]) == (None, [])
    for player in ada, back:
        await player.begin("practice", game="bobby")
    await cy.stop()
    await cy.result()
    await verified(cy, cy.race)


@pytest.mark.parametrize("found_by", ["hello", "settling"])
async def test_a_log_that_only_the_rules_or_a_count_can_fault_is_found_when_read(
    club, join, found_by
):
    ada = await join(club)
    await ada.begin("practice", game="bobby")
    await ada.play(["draw", "draw"])
    spoil(club.redis.db, key_of("log", ada), "draw@1 w-w@2 " if found_by == "hello" else "draw@1 ")
    if found_by == "settling":
        await ada.stop()
    await is_voided(await join(club, token=ada.token), ada.race)


@pytest.mark.parametrize("how", ["deleted", "a list", {"seats": "{"}], ids=str)
async def test_all_who_find_the_damage_at_once_read_the_voided_race(redis, server, join, how):
    ada = await join(server)
    await ada.begin("practice", game="bobby")
    # A node's patrol might find the damage first.
    server.stop()
    spoil(redis.db, key_of("race", ada), how)

    async with store_for_operator(redis.url) as store:

        def read():
            return store.fetch(RaceState, "races.state.read_for_watcher", race=ada.race, known={})

        readers = [voiding_if_damaged(store, ada.race, read) for _ in range(3)]
        assert all(state.voided for state in await asyncio.gather(*readers))


async def test_a_room_goes_on_to_its_next_race(club, join):
    ada, bo = await join(club), await join(club)
    await in_room(ada, bo)
    spoil(club.redis.db, key_of("race", ada), "deleted")
    for player in ada, bo:
        await is_voided(player, player.race)
    assert not (await ada.do("start_room"))["tally"]
    for player in ada, bo:
        await player.dealt()
        await player.move("draw")


async def test_an_event_goes_on_to_its_next_round(club, join):
    ada, bo = await join(club), await join(club)
    id = await organise(ada, ada, bo, rounds=2)
    await ada.do("start_event", event=id)
    for player in ada, bo:
        await player.dealt()
    spoil(club.redis.db, key_of("race", ada), "a list")
    await is_voided(ada, ada.race)
    await ada.do("start_event", event=id)
    for player, moves in (ada, 30), (bo, 1):
        await player.dealt()
        await play(club.redis, player, moves)
    assert points(await event_when(ada, id, state="finished")) == {ada.id: 2, bo.id: 0}


async def test_a_voided_daily_can_be_played_again_and_counts_once(club, join):
    ada, date = await join(club), club.next_day()
    await eventually(lambda: dated(ada, date))
    await ada.begin("daily", game="bobby")
    spoil(club.redis.db, key_of("run", ada), "deleted")
    await is_voided(ada, ada.race)
    await ada.begin("daily", game="bobby")
    await ada.stop()
    assert (await ada.result())["daily"]["streak"] == 1
    assert club.redis.db.hget(f"sd:daily:bobby:{date}", "running") == "0"


async def dated(player, date):
    return (await player.do("get_daily", game="bobby"))["date"] == date


async def test_a_settled_race_may_leave_the_store(club, join):
    ada = await join(club)
    await ada.begin("practice", game="bobby")
    await ada.move("draw")
    await ada.stop()
    await ada.result()
    club.redis.db.delete(key_of("race", ada), key_of("run", ada))
    await (await join(club, token=ada.token)).ask("sync", race=ada.race)
    assert ada.race not in club.log()
