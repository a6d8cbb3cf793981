"""Each run has its own clock, which leaves out its waits for the network."""

import json
from contextlib import asynccontextmanager
from itertools import accumulate, pairwise
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.lag_model import results_changed, run_clock
from bench.relay import relay
from samedeal_protocol.games import get_game
from samedeal_server.races.lag import MOST_OWED_MS, owed_ms
from tests.rig.races import in_room, ranked, secret_line, verified, winnable

from .results import outcomes, standing

seeded = settings(max_examples=150, deadline=None, derandomize=True, database=None)


def test_credit_is_what_was_owed_or_what_was_waited_whichever_is_less(running_club):
    @seeded
    @given(st.lists(st.tuples(st.integers(0, 2000), st.integers(0, MOST_OWED_MS)), min_size=1))
    def check(moves):
        gaps, owed = zip(*moves, strict=True)
        arrivals = list(accumulate(gaps))
        readings = run_clock(running_club.redis.db, list(zip(arrivals, owed, strict=True)))
        times, credits = zip(*readings, strict=True)
        assert [time + credit for time, credit in readings] == arrivals
        assert [b - a for a, b in pairwise([0, *credits])] == list(map(min, gaps, owed))
        assert list(times) == sorted(times) and times[0] >= 0

    check()


def test_a_store_clock_that_goes_back_takes_away_no_time_and_no_credit(running_club):
    moves = [(1000, 200), (400, 200), (1500, 0)]
    assert run_clock(running_club.redis.db, moves) == [[800, 200], [800, 200], [1300, 200]]


@seeded
@given(st.lists(st.floats(0, 60_000), max_size=8))
def test_what_is_owed_lies_among_the_round_trips_and_under_the_cap(measured):
    least, most = min(measured, default=0), max(measured, default=0)
    assert min(round(least), MOST_OWED_MS) <= owed_ms(measured) <= min(round(most), MOST_OWED_MS)


def test_credit_mends_the_results_that_distance_changes(running_club):
    without, with_credit = results_changed(running_club.redis.db, get_game("bobby"), 60, 200, "t")
    assert without > 0.2 and with_credit < 0.05


@asynccontextmanager
async def distant(node, round_trip_ms):
    async with relay(node.port, round_trip_ms, Random(1)) as port:
        yield SimpleNamespace(ws=f"ws://127.0.0.1:{port}/ws")


def run_key(player):
    return f"sd:run:{player.race}:{player.id}"


def credit(player):
    return player.board.get("lag_ms", 0)


async def test_the_first_board_and_new_cards_are_credited_and_nothing_else(club, join):
    seed, _ = winnable("bobby")
    async with distant(club, 100) as far:
        ada = await join(far)
        await ada.begin("practice", game="bobby", seed=seed)
        assert (await ada.do("ping"))["ping_ms"] >= 75
        for _ in range(2):
            before = credit(ada)
            await ada.move("draw")
            assert 75 <= credit(ada) - before <= MOST_OWED_MS

        # The wait for the second card is credited to the move after it, and then it is known.
        await ada.do("undo", race=ada.race, seq=3)
        before = credit(ada)
        await ada.move("draw")
        await ada.do("undo", race=ada.race, seq=5)
        assert credit(ada) == before

        # Blind draws wait for nothing: only the time between their arrivals can be credited.
        await ada.play(["draw"] * 30)
        assert credit(ada) - before < 29 * 75 / 2
        await ada.stop()
        assert standing(await ada.result(), ada)["lag_ms"] == credit(ada)
        assert (await verified(ada, ada.race)).runs[0].lag_ms == credit(ada)


async def test_a_slow_client_gets_the_cap_and_its_word_counts_for_nothing(club, join):
    async with distant(club, 600) as far:
        ada = await join(far)
        await ada.begin("practice", game="bobby")
        claim = {"type": "move", "race": ada.race, "seq": 1, "move": "draw", "lag_ms": 9000}
        await ada.socket.send(json.dumps(claim))
        assert (await ada.expect("moved"))["lag_ms"] == MOST_OWED_MS


async def test_another_node_neither_loses_nor_doubles_the_credit(server, start_server, redis, join):
    other = start_server()
    async with distant(server, 600) as far:
        ada = await join(far)
        await ada.begin("daily", game="bobby")
        await ada.move("draw")
    for _ in range(2):
        back = await join(other, token=ada.token)
        await back.dealt()
        assert credit(back) == MOST_OWED_MS
    redis.advance(1)
    await back.move("draw")
    assert credit(back) == 2 * MOST_OWED_MS


@pytest.mark.parametrize("clears", [True, False])
async def test_a_clear_leaves_the_other_player_their_credit(club, join, clears):
    ada, bo = await join(club), await join(club)
    await ranked(ada, bo)
    line = secret_line(club.redis, ada.race)
    for player in ada, bo:
        await player.play(line[:-1])
    club.redis.advance(100)
    club.redis.db.hset(run_key(bo), "lag", 60_000)
    await ada.move(line[-1])
    await bo.expect("progress", player=ada.id, outcome="cleared")
    assert not club.redis.db.hexists(run_key(bo), "outcome")

    if clears:
        await bo.move(line[-1])
        assert outcomes(await ada.result()) == [(bo.id, "cleared"), (ada.id, "cleared")]
    else:
        club.redis.advance(60)
        assert outcomes(await ada.result()) == [(ada.id, "cleared"), (bo.id, "beaten")]
    await verified(ada, ada.race)


async def test_the_time_limit_is_on_each_runs_own_clock(club, join):
    ada, bo = await join(club), await join(club)
    await in_room(ada, bo, time_limit_s=100)
    club.redis.db.hset(run_key(bo), "lag", 50_000)
    club.redis.advance(101)
    await bo.expect("progress", player=ada.id, outcome="timeout")
    await bo.move("draw")
    club.redis.advance(50)
    assert dict(outcomes(await bo.result())) == {ada.id: "timeout", bo.id: "timeout"}
    times = {run.player.id: run.times_ms for run in (await verified(bo, bo.race)).runs}
    assert 50_000 < times[bo.id][0] < 100_000


async def test_a_ghost_is_raced_on_the_runs_own_clock(club, join):
    ada, (seed, line) = await join(club), winnable("bobby")
    await ada.begin("practice", game="bobby", seed=seed)
    club.redis.advance(100)
    await ada.play(line)
    await ada.result()

    await ada.begin("race_ghost", race=ada.race)
    club.redis.db.hset(run_key(ada), "lag", 100_000)
    club.redis.advance(130)
    await ada.do("sync", race=ada.race)
    ghost = f"ghost-{ada.id}"
    assert not [frame for frame in ada.unread if frame.get("player") == ghost]
    await ada.play(line)
    assert outcomes(await ada.result()) == [(ada.id, "cleared"), (ghost, "beaten")]
    await verified(ada, ada.race)
