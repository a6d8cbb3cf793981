"""Points, pairing, recurring starts and CSV, with no socket and no store."""

import csv
import datetime
import io
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal_protocol.messages import EventTotal, Player
from samedeal_server.events.creating import next_start
from samedeal_server.events.pairing import REPEAT_AFTER_MS, pair_up
from samedeal_server.events.scoring import CountedRun, Form, Scoreboard, Total, ranked, score_round
from samedeal_server.events.spreadsheet import standings_csv

seeded = settings(max_examples=100, deadline=None, derandomize=True, database=None)


def run(player="ada", score=10, time_ms=0, **fields):
    usual = {"round": 1, "race": "r", "game": "bobby", "outcome": "stopped", "moves": 20}
    usual |= {"place": 1, "drawn": False, "opponent": None}
    return CountedRun(player=player, score=score, time_ms=time_ms, **usual | fields)


@seeded
@given(st.lists(st.tuples(st.integers(1, 4), st.integers(0, 2)), min_size=2, max_size=30))
def test_a_round_gives_two_for_each_player_beaten_and_one_for_each_tie(results):
    earned = score_round([run(str(n), *result) for n, result in enumerate(results)])
    for (score, time_ms), got in zip(results, earned, strict=True):
        beaten = sum(s < score or (s == score and t > time_ms) for s, t in results)
        assert got.points == 2 * beaten + results.count((score, time_ms)) - 1
    assert sum(got.points for got in earned) == len(results) * (len(results) - 1)


def test_those_who_never_came_get_nothing_and_are_beaten():
    away = {"score": 1, "moves": 0, "outcome": "absent"}
    earned = score_round([run("ada", 1, moves=0), run("bo", **away), run("cy", **away)])
    assert [got.points for got in earned] == [4, 0, 0]


def test_a_round_counts_only_once_it_has_ended():
    board = Scoreboard()
    board.add_round_runs([run("ada", 9), run("bo", 5)], rounds_ended=0)
    assert not board.forms
    board.add_round_runs([run("cy", 7), run("bo", 9, round=2)], rounds_ended=1)
    assert {id: form.total.points for id, form in board.forms.items()} == {
        "ada": 4,
        "bo": 0,
        "cy": 2,
    }


def test_equal_totals_go_by_score_and_then_time():
    totals = {"slow": Total(4, 50, 9), "few": Total(4, 49, 1), "quick": Total(4, 50, 8)}
    totals |= {"twin": Total(4, 50, 8), "most": Total(5, 1, 99)}
    assert ranked(totals) == [(1, "most"), (2, "quick"), (2, "twin"), (4, "slow"), (5, "few")]


def test_an_arena_doubles_after_two_wins_and_gives_nothing_for_stopping_at_once():
    win, draw, loss, lazy = run(), run(drawn=True), run(place=2), run(drawn=True, moves=3)
    form = Form()
    for each in win, win, win, draw, win, loss, draw, lazy, run(moves=9), win, win, lazy, win:
        form.add_arena_run(each)
    assert [earned.points for earned in form.earned] == [2, 2, 4, 2, 2, 0, 1, 0, 0, 2, 2, 0, 2]


def test_a_streak_goes_by_the_order_of_play_and_not_of_settling():
    form = Form()
    for each in run(round=1), run(round=2), run(round=4, opponent="cy"), run(round=3, place=2):
        form.add_arena_run(each)
    assert [earned.points for earned in form.earned] == [2, 2, 0, 2]
    assert (form.total.points, form.earned[-1].run.opponent) == (6, "cy")


def test_an_arena_pairs_neighbours_and_avoids_the_last_opponent():
    order, waits = list("abcde"), dict.fromkeys("abcd", 0)
    assert pair_up(order, waits, {}, False) == [("a", "b"), ("c", "d")]
    assert pair_up(order, waits, {"b": "a"}, False) == [("a", "c"), ("b", "d")]
    assert pair_up(order, {"a": 0, "b": 0, "e": 9}, {}, False) == [("e", "b")]
    for wait_ms, only_two, pairs in (0, False, 0), (0, True, 1), (REPEAT_AFTER_MS, False, 1):
        assert len(pair_up(order, dict.fromkeys("ab", wait_ms), {"a": "b"}, only_two)) == pairs


def test_a_recurring_event_keeps_its_time_of_day_when_the_clocks_change():
    def at(day):
        paris = datetime.datetime(2027, 3, day, 19, tzinfo=ZoneInfo("Europe/Paris"))
        return round(paris.timestamp() * 1000)

    assert next_start(at(24), 7, "Europe/Paris", now=at(24)) == at(31) != at(24) + 7 * 86_400_000
    assert next_start(at(1), 1, "Europe/Paris", now=at(10) + 1) == at(11)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, "'" + name) for name in ("=1+1", "+1", "-Ada-", "@Bo", "007", "＝1")),
        *((name, name) for name in ('Бо, "柏"; 👩‍🔧', "Ada = 1")),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(name, cell):
    player = Player(id="p", name=name, bot=False)
    line = EventTotal(rank=1, player=player, points=2, score=3, time_ms=4, played=1)
    header, row = csv.reader(io.StringIO(standings_csv([line]).encode().decode("utf-8-sig")))
    assert (header[:2], row) == (["Rank", "Name"], ["1", cell, "2", "3", "4", "1", "", "no", "p"])
