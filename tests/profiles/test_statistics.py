"""Totals, graphs, calendars and head-to-head records, against figures worked out afresh."""

from collections import Counter, defaultdict
from random import Random

import pytest

from samedeal_protocol.games import get_game
from samedeal_server.days import DAY_MS, date_of, day_of
from samedeal_server.profiles.profiles import read_profile
from samedeal_server.storage.store import store_for_operator
from tests.moderation.test_any_order import GAMES, PLAYERS, Story, take_a_step

ADA, BO = PLAYERS[:2]


@pytest.fixture
async def story(redis, monkeypatch):
    """Each race is settled twice, as when a node repeats a batch."""
    redis.db.config_set("appendfsync", "no")
    async with store_for_operator(redis.url) as store:
        once = store.call

        async def call(function, **args):
            if function == "races.settlement.settle":
                await once(function, **args)
            return await once(function, **args)

        monkeypatch.setattr(store, "call", call)
        yield Story(redis, store)


def profile_of(story, player, **more):
    return read_profile(story.store, player, 0, 1, **more)


def record(story, player, counts):
    """The player's wins, losses and draws against each opponent whose run `counts`."""
    races, found = defaultdict(dict), Counter(wins=0, losses=0, draws=0)
    for each in story.earned:
        races[each.race][each.player] = each
    for runs in (runs for runs in races.values() if player in runs):
        own = runs[player].score, -runs[player].time_ms
        for other in (run for run in runs.values() if run.player != player and counts(run)):
            theirs = other.score, -other.time_ms
            found["wins" if own > theirs else "losses" if own < theirs else "draws"] += 1
    return found


async def check(story, player, game):
    own = [each for each in story.earned if (each.player, each.game) == (player, game)]
    standing = [each for each in own if (player, each.race) not in story.struck]
    scores = [each.score for each in standing]
    clears = [each.time_ms for each in standing if each.score == get_game(game).cards]
    profile = await profile_of(story, player, game=game, viewer=ADA)
    found = [totals.model_dump(exclude={"against_house"}) for totals in profile.totals]
    due = {"game": game, "runs": len(scores), "clears": len(clears)}
    due["against_players"] = record(story, player, lambda run: run.game == game)
    if scores:
        due |= {"mean_score": round(sum(scores) / len(scores), 2), "best_score": max(scores)}
    if clears:
        due["fastest_clear_ms"] = min(clears)
    assert [totals for totals in found if totals["game"] == game] == [due] * bool(own)

    rated = [each.rating for each in own if each.rating]
    ratings = [(point.races, point.rating) for point in profile.trend.ratings]
    assert ratings == list(enumerate([1500, *rated] if rated else []))
    assert [(d.date, d.score, d.time_ms, bool(d.struck)) for d in profile.trend.dailies] == [
        (each.date, each.score, each.time_ms, each not in standing) for each in own if each.date
    ]
    met = record(story, ADA, lambda run: run.player == player)
    assert (profile.head_to_head and dict(profile.head_to_head)) == (met if met.total() else None)


async def test_they_stay_right_through_retries_strikes_and_bans(story):
    rng, most_struck = Random(1), 0
    for step in range(250):
        await take_a_step(story, rng)
        most_struck = max(most_struck, len(story.struck))
        for player in PLAYERS if step % 25 == 24 else ():
            for game in GAMES:
                await check(story, player, game)
    assert most_struck > 3 and record(story, ADA, lambda run: True)["draws"]


async def test_only_deals_that_nobody_knew_count(story):
    for mode in "practice", "ghost", "past_daily":
        await story._settle("bobby", mode, {ADA: (52, 1000)})
        story.earned.append(None)
    await story._settle("bobby", "room", {ADA: (52, 1000), BO: (3, 10)}, chosen_seed=1)
    story.earned.append(None)
    assert (await profile_of(story, ADA)).totals == []

    runs = dict(zip(PLAYERS, [(30, 900), (52, 5000), (30, 900), (2, 1)], strict=False))
    await story._settle("bobby", "room", runs)
    (totals,) = (await profile_of(story, BO)).totals
    assert (totals.fastest_clear_ms, totals.against_players.wins) == (5000, 1)
    assert (await profile_of(story, ADA)).totals[0].against_players.losses == 1
    met = [(await profile_of(story, other, viewer=ADA)).head_to_head for other in PLAYERS[1:4]]
    assert [(each.wins, each.losses, each.draws) for each in met] == [
        (0, 1, 0),
        (0, 0, 1),
        (1, 0, 0),
    ]


async def test_a_long_career_is_kept_in_bounded_room(story):
    db, today = story.redis.db, story.redis.now() // DAY_MS
    db.rpush(f"sd:graph:bobby:{ADA}", *(f"{n} {n} 1500" for n in range(0, 800, 4)))
    db.hset(f"sd:player:{ADA}", "rating:bobby", "25.0 2.0 799")
    db.hset(f"sd:rivals:{ADA}", mapping={f"rival{n}": f"1 0 0 {n}" for n in range(1000)})
    db.zadd(f"sd:calendar:bobby:{ADA}", {date_of(today - n): 10**10 for n in range(1, 740)})
    db.zadd(f"sd:calendar:bobby:{ADA}", {"2020-01-01": 52 * 10**10 - 7})
    await story.rated_race("bobby", {ADA: (40, 1000), BO: (30, 1000)})
    await story.daily("bobby", ADA, (5, 1000))

    profile = await profile_of(story, ADA, game="bobby", viewer=BO)
    assert [point.races for point in profile.trend.ratings] == list(range(0, 801, 8))
    assert profile.trend.ratings[-1].rating == profile.ratings[0].rating
    days = [day_of(each.date) for each in profile.trend.dailies]
    assert days == [day_of("2020-01-01"), *range(today - 731, today + 1)]
    assert profile.totals[0].fastest_clear_ms == 7
    assert set(db.hkeys(f"sd:rivals:{ADA}")) == {BO, *(f"rival{n}" for n in range(101, 1000))}
    assert profile.head_to_head.losses == 1


async def test_they_are_forgotten_with_their_player(story):
    db = story.redis.db
    await story.rated_race("bobby", {ADA: (52, 1000), BO: (30, 1000)})
    await story.daily("bobby", ADA, (5, 1000))
    await story.store.call("leaderboards.following.follow", me=ADA, player=BO, most=1)
    kinds = "totals", "graph", "calendar", "rivals", "following"
    assert all(db.keys(f"sd:{kind}:*{ADA}") for kind in kinds)
    db.zadd("sd:players", {ADA: 0})
    await story.pass_days(0)
    assert not any(db.keys(f"sd:{kind}:*{ADA}") for kind in kinds)
    assert not db.exists(f"sd:rivals:{BO}")
    assert (await profile_of(story, BO)).totals[0].against_players.losses == 1
