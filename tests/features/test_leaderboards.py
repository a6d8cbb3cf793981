"""The boards, and profiles."""

import random

import pytest

from samedeal_server.days import DAY_MS, date_of, day_of
from samedeal_server.leaderboards import points
from tests.features.results import contest, daily_run, standing
from tests.rig.races import ranked, secret_line

BOARDS = "established", "rating", "daily", "season", "fastest"


async def page(client, board, game="bobby", **ask):
    return await client.do("get_leaderboard", game=game, board=board, **ask)


def result_of(entry):
    return -entry.get("rating", 0), -entry.get("score", 0), entry.get("time_ms", 0)


def crowd(redis, board, date, players):
    """Put these players and 120 more on a board with five different results."""
    rng = random.Random(board)
    name = {"daily": f"daily:{date}", "season": f"season:{date[:7]}"}.get(board, board)
    merit = {
        "established": lambda n: 1500 + n,
        "rating": lambda n: 1500 + n,
        "fastest": lambda n: -60_000 - n,
    }.get(board, lambda n: points.pack(52, 60_000 + n))
    ids = [player.id for player in players] + [f"crowd{n}" for n in range(120)]
    redis.db.zadd(f"sd:board:bobby:humans:{name}", {id: merit(rng.randrange(5)) for id in ids})


async def test_pages_around_and_own_rank_agree_among_many_ties(server, redis, join):
    players = [await join(server) for _ in range(6)]
    reader, date = players[0], "2031-05-17"
    for board in BOARDS:
        empty = await page(reader, board, date=date)
        assert (empty["total"], empty["entries"], empty.get("own")) == (0, [], None)
        crowd(redis, board, date, players)

        whole = []
        for offset in range(0, 140, 17):
            found = await page(reader, board, date=date, offset=offset, limit=17)
            assert (found["total"], found["offset"]) == (126, offset)
            whole += found["entries"]
        ids, results = [entry["player"]["id"] for entry in whole], list(map(result_of, whole))
        assert len(set(ids)) == 126 and results == sorted(results) and len(set(results)) == 5
        assert [entry["rank"] for entry in whole] == [results.index(r) + 1 for r in results]

        for position in 0, 3, 60, 123, 125:
            near = await page(reader, board, date=date, around=ids[position], limit=9, offset=50)
            assert near["offset"] == min(max(position - 4, 0), 117)
            assert near["entries"] == whole[near["offset"] :][:9]
        for player in players:
            own = (await page(player, board, date=date, limit=1))["own"]
            assert own == whole[ids.index(player.id)]
        assert (await page(reader, board, date=date))["entries"] == whole[:20]
        assert (await page(reader, board, "blondes_and_brunettes", date=date))["total"] == 0


async def clear_daily_in(club, player, time_ms):
    """The clock can't be set to the millisecond, so the stored time of the last move is."""
    await player.begin("daily", game="blondes_and_brunettes")
    await player.play(secret_line(club.redis, player.race)[:-1])
    club.redis.db.hset(f"sd:run:{player.race}:{player.id}", "at", time_ms)
    await player.move(secret_line(club.redis, player.race)[-1])
    return await player.result()


async def test_top_results_1_ms_apart_are_in_order_and_equal_ones_share_a_rank(club, join):
    players = [await join(club) for _ in range(4)]
    for player, time_ms in zip(players, (900_001, 900_000, 900_002, 900_001), strict=True):
        end = await clear_daily_in(club, player, time_ms)
    assert end["daily"]["rank"] == 2
    for board in "daily", "season":
        found = await page(players[0], board, "blondes_and_brunettes", limit=4)
        assert [(e["rank"], e["score"], e["time_ms"]) for e in found["entries"]] == [
            (1, 104, 900_000),
            (2, 104, 900_001),
            (2, 104, 900_001),
            (4, 104, 900_002),
        ]


async def test_equal_dailies_share_a_rank(club, join):
    players = [await join(club) for _ in range(4)]
    ranks = [
        (await daily_run(player, score))["daily"]["rank"]
        for player, score in zip(players, (1, 1, 2, 1), strict=True)
    ]
    assert ranks == [1, 1, 1, 2]
    assert [entry["rank"] for entry in (await page(players[0], "daily"))["entries"]] == [1, 2, 2, 2]


async def test_a_season_is_the_sum_of_one_months_dailies(club, join, wire):
    first = day_of(date_of(club.redis.now() // DAY_MS + 70)[:8] + "01")
    club.redis.advance_to((first - 3) * DAY_MS)
    ada, bo, reader = await join(club), await join(club), await wire(club)
    runs = []
    for score in 2, 4, 3:
        runs.append(standing(await daily_run(ada, score), ada))
        if score == 4:
            await daily_run(bo, 6)
        club.next_day()
    await daily_run(bo, 2)

    season = await page(reader, "season", date=date_of(first - 20))
    assert season["date"] == date_of(first - 1)[:8] + "01"
    assert [(e["player"], e["score"]) for e in season["entries"]] == [
        (ada.player, 9),
        (bo.player, 6),
    ]
    assert season["entries"][0]["time_ms"] == sum(run["time_ms"] for run in runs)
    assert [e["score"] for e in (await page(reader, "season"))["entries"]] == [2]
    for back, scores in (3, [2]), (2, [6, 4]), (1, [3]), (4, []):
        daily = await page(reader, "daily", date=date_of(first - back))
        assert [entry["score"] for entry in daily["entries"]] == scores


async def test_fastest_holds_each_players_best_rated_clear(club, join):
    ada, clears = await join(club), []
    for slow_s in 20, 0, 10:
        await ranked(ada, await join(club))
        club.redis.advance(slow_s)
        await ada.play(secret_line(club.redis, ada.race))
        clears.append((standing(await ada.result(), ada)["time_ms"], ada.race))
        own = (await page(ada, "fastest"))["own"]
        assert (own["time_ms"], own["race"], own["score"]) == (*min(clears), 52)
        club.redis.db.hdel(f"sd:player:{ada.id}", "rating:bobby")


async def test_the_rating_board_shows_the_latest_rating_and_name(club, join):
    ada, bo = await join(club), await join(club)
    await contest(club, ada, bo)
    await ada.do("set_name", name="Countess")
    first, second = [(await page(player, "rating"))["own"] for player in (ada, bo)]
    assert (first["rating"], first["races"], first["provisional"]) == (1605, 1, True)
    assert (first["player"]["name"], second["rating"]) == ("Countess", 1395)
    assert first["rank"] < second["rank"]


@pytest.mark.parametrize(
    ("code", "ask"),
    [
        ("bad_message", {"board": "daily:2030-01-01"}),
        ("bad_message", {"board": "daily", "date": "2030-02-30"}),
        ("bad_message", {"board": "rating", "limit": 101}),
        ("bad_message", {"board": "rating", "offset": -1}),
        ("not_found", {"board": "rating", "around": "nobody"}),
        (None, {"board": "rating", "offset": 2**31}),
        (None, {"board": "season", "date": "0001-01-01"}),
    ],
)
async def test_odd_leaderboard_requests(shared_server, wire, code, ask):
    reply = await (await wire(shared_server)).ask("get_leaderboard", game="bobby", **ask)
    assert reply.get("code") == code and not reply.get("entries")


async def test_a_profile_pages_the_history_newest_first(club, join, wire):
    ada, bo, reader = await join(club, name="Ada"), await join(club), await wire(club)
    ends = [await contest(club, ada, bo), await daily_run(ada)]
    for _ in range(5):
        await ada.begin("practice", game="blondes_and_brunettes", seed="any")
        await ada.move("draw")
        await ada.stop()
        ends.append(await ada.result())

    history = []
    for offset in 0, 3, 6, 9:
        profile = await reader.do("get_profile", player=ada.id, offset=offset, limit=3)
        assert (profile["player"], profile["total"]) == (ada.player, 7)
        history += profile["races"]
    for past, end in zip(history, reversed(ends), strict=True):
        own = standing(end, ada) | {name: end[name] for name in ("race", "game", "mode")}
        del own["player"]
        assert {name: past[name] for name in own} == own
    assert (history[-1]["opponent"], history[-1]["players"]) == (bo.player, 2)
    assert history[-1]["rating_change"] == 105 and "opponent" not in history[0]
    assert ada.token not in str(reader.frames)
    await reader.refused("not_found", "get_profile", player="nobody")
    await reader.refused("hello_required", "get_profile")


async def test_the_history_keeps_the_latest_1000(club, join):
    ada = await join(club)
    await daily_run(ada)
    key = f"sd:history:{ada.id}"
    club.redis.db.rpush(key, *club.redis.db.lrange(key, 0, 0) * 999)
    await ada.begin("practice", game="bobby")
    await ada.move("draw")
    await ada.stop()
    await ada.result()
    profile = await ada.do("get_profile")
    assert (profile["total"], profile["races"][0]["race"]) == (1000, ada.race)
