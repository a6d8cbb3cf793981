"""Players from release 1.0.0 get their statistics from its histories."""

import json

import pytest

from samedeal_server.days import DAY_MS, date_of
from samedeal_server.moderation.actions import Operator
from samedeal_server.moderation.moderation import Moderator
from samedeal_server.profiles.profiles import read_profile
from samedeal_server.storage.store import store_for_operator
from tests.compat import store_text
from tests.compat.frozen import HERE, read
from tests.spec.recording import set_clock

FACTS = read(HERE / "v1" / "store.json")
IDS = {name: player["id"] for name, player in FACTS["players"].items()}


@pytest.fixture
def db(redis):
    store_text.load(redis, HERE / "v1" / "store.txt")
    set_clock(redis, FACTS["now"] + 15_000)
    return redis.db


def history(db, id, *modes):
    lines = map(json.loads, reversed(db.lrange(f"sd:history:{id}", 0, -1)))
    return [past for past in lines if past["mode"] in modes and past["game"] == "bobby"]


@pytest.mark.parametrize("upgrades", [1, 2])
async def test_the_frozen_store(db, redis, upgrades):
    ada, cy = IDS["Ada"], IDS["Cy"]
    ranked, rematch, *dailies = lines = history(db, ada, "ranked", "rematch", "daily")
    bo = ranked["opponent"]["id"]
    for _ in range(upgrades - 1):
        async with store_for_operator(redis.url):
            db.set("sd:format", "upgrading to 2")
    async with store_for_operator(redis.url) as store:
        profile = await read_profile(store, ada, 0, 1, game="bobby", viewer=bo)
        (totals,) = profile.totals
        assert (totals.runs, totals.clears, totals.best_score) == (4, 1, 52)
        assert totals.mean_score == sum(past["score"] for past in lines) / 4
        assert totals.fastest_clear_ms == ranked["time_ms"]
        assert [point.rating for point in profile.trend.ratings] == [1500, ranked["rating"]]
        assert [(each.date, each.score) for each in profile.trend.dailies] == [
            (date, past["score"]) for date, past in zip(FACTS["dates"], dailies, strict=True)
        ]
        assert (rematch["place"], rematch["time_ms"]) == (1, 0)
        assert dict(totals.against_players) == {"wins": 1, "losses": 0, "draws": 1}
        assert dict(profile.head_to_head) == {"wins": 0, "losses": 1, "draws": 1}

        struck = await read_profile(store, cy, 0, 1, game="bobby")
        assert [each.struck for each in struck.trend.dailies] == [True]
        assert (struck.totals[0].runs, struck.totals[0].best_score) == (0, None)


async def test_a_history_whose_races_have_expired_and_whose_start_is_lost(db, redis):
    midnight = FACTS["now"] // DAY_MS * DAY_MS - 300 * DAY_MS
    solo = {"game": "bobby", "place": 1, "score": 9, "time_ms": 50, "outcome": "stopped"}
    solo |= {"ended_at": midnight + 1000, "players": 1}
    rated = solo | {"mode": "ranked", "players": 2, "rating_change": 10, "provisional": False}
    rated["opponent"] = {"id": IDS["Ada"], "name": "Ada", "bot": False}
    lines = [rated | {"race": f"r{n}", "rating": 1600 + 10 * n} for n in range(250)]
    lines[0] |= {"time_ms": 0}
    lines[1] |= {"place": 2}
    lines.append(solo | {"race": "late", "mode": "daily"})
    db.lpush("sd:history:old", *(json.dumps(past, separators=(",", ":")) for past in lines))
    db.hset("sd:player:old", mapping={"name": "Old", "created_at": 1, "rating:bobby": "30 4 1250"})
    db.hset(f"sd:tried:bobby:{(began := date_of(midnight // DAY_MS - 1))}", "old", "late")
    db.zadd(f"sd:board:bobby:humans:daily:{began}", {"old": 9 * 10**10 - 50})
    db.zadd("sd:clears:bobby:old", {"ancient": 70_000})
    async with store_for_operator(redis.url) as store:
        profile = await read_profile(store, "old", 0, 1, game="bobby", viewer=IDS["Ada"])
        first, *_, last = profile.trend.ratings
        assert (first.races, first.rating, last.races, last.rating) == (1000, 1590, 1250, 4090)
        assert len(profile.trend.ratings) <= 200
        assert [each.date for each in profile.trend.dailies] == [began]
        assert dict(profile.head_to_head) == {"wins": 1, "losses": 248, "draws": 1}
        assert profile.totals[0].fastest_clear_ms == 70_000

        await Moderator(store, Operator(name="test")).strike("old", "ancient")
        (totals,) = (await read_profile(store, "old", 0, 1)).totals
        assert (totals.runs, totals.clears, totals.mean_score) == (251, 0, 9)
        assert (totals.best_score, totals.fastest_clear_ms) == (9, None)
