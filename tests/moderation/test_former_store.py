"""What an upgrade works out for the boards from a store that release 1.0.0 wrote."""

import json

import pytest

from samedeal_protocol.messages import Needs
from samedeal_server.days import DAY_MS
from samedeal_server.moderation import review
from samedeal_server.moderation.actions import Operator
from samedeal_server.moderation.moderation import Moderator
from samedeal_server.profiles.profiles import read_profile
from samedeal_server.storage.store import store_for_operator
from tests.compat import store_text
from tests.compat.frozen import HERE, read
from tests.spec.recording import set_clock

FACTS = read(HERE / "v1" / "store.json")
BOARD = "sd:board:bobby:humans:"


@pytest.fixture
def db(redis):
    store_text.load(redis, HERE / "v1" / "store.txt")
    set_clock(redis, FACTS["now"] + 15_000)
    return redis.db


def add_winner(db, id, losers_score=30, opponents=5, days_ago=1):
    """A player who won ten rated races, as release 1.0.0 kept them."""
    for number in range(10):
        loser = f"{id}loser{number % opponents}"
        for place, own, other, score in (1, id, loser, 40), (2, loser, id, losers_score):
            past = {"place": place, "score": score, "time_ms": 90_000, "outcome": "stopped"}
            past |= {"rating": 1700, "rating_change": 20, "provisional": False, "players": 2}
            past |= {"race": f"{id}{number}", "game": "bobby", "mode": "ranked"}
            past |= {"ended_at": FACTS["now"] - days_ago * DAY_MS}
            past["opponent"] = {"id": other, "name": other, "bot": False}
            db.lpush(f"sd:history:{own}", json.dumps(past, separators=(",", ":")))
            player = {"name": own, "created_at": 1, "rating:bobby": "30.0 4.0 10"}
            db.hset(f"sd:player:{own}", mapping=player)


async def test_players_get_their_places_from_their_histories(db, redis):
    add_winner(db, "veteran")
    add_winner(db, "farmer", losers_score=1)
    add_winner(db, "friend", opponents=3)
    add_winner(db, "away", days_ago=31)
    add_winner(db, "banned")
    db.hset("sd:player:banned", "banned", 1)
    async with store_for_operator(redis.url) as store:
        assert db.zrange(f"{BOARD}established", 0, -1, withscores=True) == [("veteran", 1700)]
        for id, races, opponents in ("farmer", 10, 5), ("friend", 0, 2), ("away", 0, 0):
            lacking = Needs(races=races, opponents=opponents, recent_race=id == "away")
            assert (await read_profile(store, id, 0, 1)).needs == {"bobby": lacking}
        await Moderator(store, Operator(name="test")).unban("banned")
        assert db.zscore(f"{BOARD}established", "banned") == 1700


async def test_its_bans_and_strikes_can_be_undone(db, redis):
    async with store_for_operator(redis.url) as store:
        moderator = Moderator(store, Operator(name="test"))
        cheat, cy = [await review.identify(store, name) for name in ("cheat", "Renamed")]
        assert cheat.banned and len(cy.struck) == 1
        assert db.zscore(f"{BOARD}season:2026-12", cheat.player.id) is None
        await moderator.unban(cheat.player.id)
        await moderator.unstrike(cy.player.id, cy.struck[0])
        for found, date in zip((cheat, cy), FACTS["dates"], strict=True):
            id = found.player.id
            past = (await read_profile(store, id, 0, 1)).races[0]
            for board in f"daily:{date}", "season:2026-12":
                assert db.zscore(BOARD + board, id) == past.score * 10**10 - past.time_ms
