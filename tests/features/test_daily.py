"""The daily challenge."""

import asyncio
import json

import pytest

from samedeal_protocol.games import GAMES, Run, commitment, get_game
from samedeal_server.days import DAY_MS, date_of, day_of
from tests.features.results import daily_run, outcomes, standing
from tests.rig.races import secret_line, secret_seed, verified
from tests.rig.solvers import running_solver
from tests.rig.waiting import eventually


async def todays(server, join, game="bobby"):
    return (await (await join(server)).begin("daily", game=game))["commitment"]


async def test_a_day_has_one_deal_on_every_node_and_after_a_restart(start_server, redis, join):
    redis.advance_to((redis.now() // DAY_MS + 1) * DAY_MS)
    nodes = start_server(), start_server()
    dealt = await asyncio.gather(*(todays(node, join) for node in nodes * 3))
    assert len(set(dealt)) == 1

    # Without the day's key, as after a restore, the secret gives the same deal again.
    for node in nodes:
        node.kill()
    redis.db.delete(*redis.db.keys("sd:daily:*"))
    assert await todays(nodes[0].start(), join) == dealt[0]


async def test_the_deal_comes_from_the_secret_the_game_and_the_date(club, join):
    start = await (await join(club)).begin("daily", game="bobby")
    seed, secret = secret_seed(club.redis, start["race"]), club.redis.db.get("sd:secret")
    bobby, date = get_game("bobby"), start["date"]
    assert Run(bobby, seed, secret_line(club.redis, start["race"])).outcome == "cleared"
    async with running_solver() as solver:
        assert len(secret) == 64 and (await solver.daily("bobby", secret, date))[0] == seed
        others = (
            await solver.daily("bobby", "0" * 64, date),
            await solver.daily("bobby", secret, date_of(day_of(date) + 1)),
            await solver.daily("blondes_and_brunettes", secret, date),
        )
    assert len({seed, *(other for other, _ in others)}) == 4


async def test_one_attempt_at_each_game_with_twice_the_clock(club, join):
    ada = await join(club)
    for game in GAMES.values():
        info = await ada.do("get_daily", game=game.id)
        assert (info["race"], info["own"], info["streak"], info["total"]) == (None, None, 0, 0)
        start = await ada.begin("daily", game=game.id)
        assert (start["mode"], start["date"]) == ("daily", info["date"])
        assert start["ends_at"] - start["starts_at"] == 2000 * game.time_limit_s
        assert info["time_limit_s"] == 2 * game.time_limit_s
        assert info["closes_at"] == (day_of(info["date"]) + 1) * DAY_MS
        await ada.stop()
        assert not (await ada.result())["rated"]
        await ada.refused("already_played", "daily", game=game.id)
        ada = await join(club, token=ada.token)
        await ada.refused("already_played", "daily", game=game.id)


async def test_an_interrupted_attempt_resumes_until_its_clock_runs_out(club, join):
    ada = await join(club)
    start = await ada.begin("daily", game="bobby")
    await ada.play_to(3)
    ada.cut()
    await eventually(lambda: not club.redis.db.hexists(f"sd:player:{ada.id}", "conn"))
    club.redis.advance(400)

    back = await join(club, token=ada.token)
    assert back.welcome["race"] == (await back.dealt())["race"] == start["race"]
    again = await back.begin("daily", game="bobby")
    assert again | {"ref": start["ref"]} == start
    assert [back.board[name] for name in ("seq", "piles")] == [ada.board["seq"], ada.board["piles"]]
    await back.refused("busy", "daily", game="blondes_and_brunettes")
    await back.play_to(4)

    club.redis.advance(200)
    end = await back.result()
    assert outcomes(end) == [(ada.id, "timeout")] and end["daily"]["rank"] == 1
    assert 400_000 < standing(end, ada)["time_ms"] < 600_000


async def test_the_result_is_on_the_board_at_once(club, join):
    players = ada, bo, cy = [await join(club) for _ in range(3)]
    ends = [
        await daily_run(player, score) for player, score in zip(players, (2, 5, 3), strict=True)
    ]
    date = ada.start["date"]
    assert [end["daily"] for end in ends] == [
        {"date": date, "rank": rank, "total": total, "streak": 1}
        for rank, total in ((1, 1), (1, 2), (2, 3))
    ]
    page = await ada.do("get_leaderboard", game="bobby", board="daily")
    assert [entry["race"] for entry in page["entries"]] == [bo.race, cy.race, ada.race]
    assert page["own"]["time_ms"] == standing(ends[0], ada)["time_ms"]
    info = await ada.do("get_daily", game="bobby")
    assert (info["own"], info["race"], info["total"]) == (page["own"], ada.race, 3)


async def test_a_streak_counts_consecutive_days_of_one_game(club, join):
    ada = await join(club)

    async def streaks():
        shown = (await ada.do("get_profile"))["streaks"]
        current = (await ada.do("get_daily", game="bobby"))["streak"]
        assert current == shown[0]["current"]
        own, *others = [(streak["current"], streak["best"]) for streak in shown]
        return [own, *set(others)]

    for length in 1, 2, 3:
        assert (await daily_run(ada, 1))["daily"]["streak"] == length
        club.next_day()
    assert await streaks() == [(3, 3), (0, 0)]
    await ada.begin("past_daily", game="bobby", date=date_of(day_of(ada.start["date"]) - 5))
    # That is 49 hours after the last attempt.
    club.next_day(at_s=13 * 3600)
    assert await streaks() == [(0, 3), (0, 0)]
    assert (await daily_run(ada, 1))["daily"]["streak"] == 1
    assert await streaks() == [(1, 3), (0, 0)]


async def test_attempts_under_48_hours_apart_keep_a_streak(club, join):
    ada, hour_ms = await join(club), 3_600_000
    midnight = (club.redis.now() // DAY_MS + 1) * DAY_MS
    # 09:00 and, the next day, 19:00 in UTC-8. Then 47 hours more, and then 49.
    dates = []
    for hours, streak in (17, 1), (51, 2), (98, 3), (147, 1):
        club.redis.advance_to(midnight + hours * hour_ms)
        assert (await daily_run(ada, 1))["daily"]["streak"] == streak
        dates.insert(0, ada.start["date"])
    assert [race["date"] for race in (await ada.do("get_profile"))["races"]] == dates
    info = await ada.do("get_daily", game="bobby")
    assert info["streak_ends_at"] == ada.start["starts_at"] + 48 * hour_ms


async def assert_sealed(club, join, wire, finished, seed):
    """Try every route to a finished attempt's deal."""
    race, date = finished.race, finished.start["date"]
    stranger, other = await wire(club), await join(club)
    assert (await finished.do("sync", race=race))["seed"] is None
    for client in finished, other, stranger:
        await client.refused("not_revealed", "get_replay", race=race)
        await client.refused("not_revealed", "watch", race=race)
        await client.refused("not_revealed", "get_analysis", race=race, player=finished.id)
        assert (await client.do("list_races"))["total"] == 0
        await client.do("get_profile", player=finished.id)
        await client.do("get_leaderboard", game="bobby", board="daily", date=date)
    for client in finished, other:
        await client.refused("not_revealed", "race_ghost", race=race)
        await client.refused("not_revealed", "practice_from", race=race, player=finished.id, seq=0)
        await client.refused("not_revealed", "past_daily", game="bobby", date=date)
    await other.refused("not_found", "sync", race=race)
    assert seed not in json.dumps([client.frames for client in (finished, other, stranger)])


async def assert_open(club, join, wire, finished, seed):
    race, date = finished.race, finished.start["date"]
    stranger, other = await wire(club), await join(club)
    assert (await finished.do("sync", race=race))["seed"] == seed
    record = await verified(stranger, race)
    assert (record.seed, record.date) == (seed, date)
    await stranger.do("watch", race=race)
    await stranger.expect("watch_board", player=finished.id)
    assert (await stranger.result(race))["seed"] == seed
    past = await other.begin("past_daily", game="bobby", date=date)
    await other.stop()
    ghost = await other.begin("race_ghost", race=race)
    assert past["commitment"] == ghost["commitment"] == commitment("bobby", seed)


async def test_the_seed_and_the_replays_open_when_the_day_ends(club, join, wire):
    ada = await join(club)
    assert (await daily_run(ada))["seed"] is None
    seed = secret_seed(club.redis, ada.race)
    back = await join(club, token=ada.token)
    assert (await back.result(ada.race))["seed"] is None
    back.start = ada.start
    await assert_sealed(club, join, wire, back, seed)
    club.next_day(at_s=0)
    await assert_open(club, join, wire, back, seed)


async def start_in_the_last_second(club, join):
    """A slow machine may miss that second, and then tries the next day's."""
    while True:
        early, late = await join(club), await join(club)
        await daily_run(early)
        club.redis.advance_to((day_of(early.start["date"]) + 1) * DAY_MS - 1000)
        if (await late.begin("daily", game="bobby"))["date"] == early.start["date"]:
            return early, late
        await late.stop()


async def test_a_run_begun_at_23_59_59_counts_for_that_day_and_keeps_it_sealed(club, join, wire):
    early, late = await start_in_the_last_second(club, join)
    date, seed = late.start["date"], secret_seed(club.redis, late.race)
    assert late.start["starts_at"] % DAY_MS >= DAY_MS - 1000
    club.redis.advance(120)

    await assert_sealed(club, join, wire, early, seed)
    await early.refused("not_revealed", "watch", race=late.race)
    assert await todays(club, join) != late.start["commitment"]
    assert (await late.begin("daily", game="bobby"))["date"] == date
    await late.play(secret_line(club.redis, late.race))

    end = await late.result()
    assert (end["seed"], end["daily"]) == (seed, {"date": date, "rank": 1, "total": 2, "streak": 1})
    today = await late.do("get_leaderboard", game="bobby", board="daily")
    assert (today["date"], today["total"]) == (date_of(day_of(date) + 1), 0)
    await assert_open(club, join, wire, early, seed)
    assert (await daily_run(late))["daily"]["streak"] == 2


async def test_an_abandoned_run_keeps_the_day_sealed_only_until_its_clock_ends(club, join, wire):
    early, late = await start_in_the_last_second(club, join)
    late.cut()
    club.redis.advance(600)
    await eventually(lambda: club.redis.db.hexists(f"sd:race:{late.race}", "result"))
    await assert_open(club, join, wire, early, secret_seed(club.redis, late.race))


async def test_a_past_daily_is_unranked_and_may_be_played_again(club, join):
    ada = await join(club)
    await daily_run(ada)
    daily = ada.start
    ask = {"game": "bobby", "date": daily["date"]}
    boards = [await ada.do("get_leaderboard", **ask, board=board) for board in ("daily", "season")]
    club.next_day()

    for _ in range(2):
        start = await ada.begin("past_daily", **ask)
        assert (start["mode"], start["commitment"]) == ("past_daily", daily["commitment"])
        assert start["ends_at"] - start["starts_at"] == 600_000
        await ada.play(secret_line(club.redis, ada.race))
        end = await ada.result()
        assert end["seed"] and not end["rated"] and not end.get("daily")
    await verified(ada, ada.race)
    for was in boards:
        assert (await ada.do("get_leaderboard", **ask, board=was["board"]))["own"] == was["own"]


@pytest.mark.parametrize(
    ("days", "code"), [(0, "not_revealed"), (2, "not_revealed"), (-3, None), (-732, "not_found")]
)
async def test_past_dailies_reach_from_yesterday_to_two_years_back(shared_server, join, days, code):
    ada = await join(shared_server)
    today = (await ada.do("get_daily", game="bobby"))["date"]
    reply = await ada.ask("past_daily", game="bobby", date=date_of(day_of(today) + days))
    assert reply.get("code") == code
