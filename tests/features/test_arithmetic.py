"""Pairing, ratings and merits, with no socket and no store."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal_protocol.games import get_game
from samedeal_protocol.messages import RunRecord
from samedeal_server.days import DAY_MS, date_of, day_of
from samedeal_server.leaderboards import points
from samedeal_server.matchmaking import pairing
from samedeal_server.matchmaking.shapes import Ticket
from samedeal_server.ratings.stakes import Entrant, meetings_in_a_day, rate, was_played
from samedeal_server.ratings.strength import Strength, after_race

pytestmark = pytest.mark.lowest_versions

seeded = settings(derandomize=True, deadline=None, database=None)
results = st.tuples(st.integers(1, 104), st.integers(0, 1_200_000))
strengths = st.builds(Strength, st.floats(-25, 75), st.floats(1, 8.4), st.integers(0, 10_000))


def ticket(rating, since=0):
    return Ticket(text=f"{since}:{rating}", player=str(rating), since=since, rating=rating)


@pytest.mark.parametrize(
    ("waited_ms", "reach"), [(-5, 100), (0, 100), (2000, 250), (7000, 625), (8000, math.inf)]
)
def test_the_reach_widens_to_anyone(waited_ms, reach):
    assert pairing.reach(waited_ms) == reach


def test_the_longer_of_two_waits_sets_their_reach():
    old, new = ticket(1500), ticket(1750, since=1999)
    for own, other in (old, new), (new, old):
        assert pairing.choose(own, [other], now=1999) is None
        assert pairing.choose(own, [other], now=2000) == other


def test_the_nearest_is_chosen_and_then_the_longest_waiting():
    others = ticket(1580), ticket(1550, since=20), ticket(1450, since=10)
    assert pairing.choose(ticket(1500, since=30), others, now=30) == others[2]
    assert pairing.choose(ticket(1500), [], now=60_000) is None


def test_no_show_waits_double_up_to_half_an_hour():
    minutes = [pairing.no_show_penalty_ms(count) / 60_000 for count in (*range(9), 10**6)]
    assert minutes == [0, 0, 1, 2, 4, 8, 16, 30, 30, 30]


@seeded
@given(strengths, strengths)
def test_a_win_gains_a_loss_loses_and_a_draw_lies_between(first, second):
    won, drew, lost = (after_race([first, second], places) for places in ([1, 2], [1, 1], [2, 1]))
    assert won[0].mu > first.mu > lost[0].mu and won[1].mu < second.mu < lost[1].mu
    assert won[0].mu > drew[0].mu > lost[0].mu
    assert [new.races for new in drew] == [first.races + 1, second.races + 1]
    assert [Strength.load(new.stored()) for new in won] == won


def test_a_draw_moves_unequal_ratings_together():
    """openskill has a step that would give both the same change."""
    strong, weak = after_race([Strength(35, 3, 50), Strength(20, 3, 50)], [1, 1])
    assert (strong.rating, weak.rating) == (1900 - 19, 1300 + 19)


def test_an_upset_is_worth_more_than_an_expected_win():
    own = Strength(25, 3, 50)
    easy, hard = (after_race([own, Strength(mu, 3, 50)], [1, 2])[0] for mu in (15, 35))
    assert own.rating < easy.rating < hard.rating


def test_a_win_against_an_equal_is_worth_less_as_the_rating_settles():
    """The figures in docs/players/competition.md."""
    own, gains = Strength(), []
    for _ in range(300):
        gains.append(after_race([own, own], [1, 2])[0].rating - 1500)
        own, _ = after_race([own, own], [1, 1])
    assert [gains[race - 1] for race in (1, 10, 50, 100, 300)] == [105, 75, 28, 16, 8]


entrants = st.builds(Entrant, strengths, st.integers(0, 10), st.integers(1, 2), st.booleans())


@seeded
@given(entrants, entrants, st.integers(0, 6))
def test_a_race_counts_in_full_unless_the_player_is_told_why_not(first, second, meetings):
    full = after_race([first.strength, second.strength], [first.place, second.place])
    rated = rate(first, second, meetings)
    assert rated == rate(second, first, meetings)[::-1]
    for own, whole, (new, reduced) in zip((first, second), full, rated, strict=True):
        old = own.strength
        assert new.races == old.races + 1 and (reduced or new == whole)
        assert min(old.mu, whole.mu) <= new.mu <= max(old.mu, whole.mu)


@seeded
@given(strengths, strengths, st.integers(0, 10), st.integers(0, 6))
def test_one_who_hardly_plays_pays_in_full_and_gives_little_while_new(own, other, had, meetings):
    won, lost = rate(Entrant(own, 0, 1, True), Entrant(other, had, 2, False), meetings)
    full = after_race([own, other], [1, 2])
    assert lost == (full[1], None)
    if had < 10:
        assert won.reduced == "walkover" and won.strength.rating - own.rating <= 4
    elif meetings < 2:
        assert won == (full[0], None)


def test_wins_over_one_opponent_fade_within_a_day():
    pair = Entrant(Strength(), 0, 1, True), Entrant(Strength(), 0, 2, True)
    gains = [rate(*pair, meetings)[0].strength.rating - 1500 for meetings in range(7)]
    assert gains == [105, 105, 53, 26, 11, 0, 0]
    assert meetings_in_a_day([0, 1, DAY_MS], now=DAY_MS) == 2


@pytest.mark.parametrize(
    ("score", "moves", "last_ms", "outcome", "played"),
    [
        (1, 0, 0, "absent", False),
        (10, 200, 59_999, "stopped", False),
        (10, 29, 290_000, "beaten", False),
        (2, 30, 60_000, "stopped", True),
        (11, 25, 900, "stopped", True),
        (4, 20, 900, "stuck", True),
    ],
)
def test_what_counts_as_really_playing(score, moves, last_ms, outcome, played):
    run = RunRecord.model_construct(
        score=score, outcome=outcome, moves=["draw"] * moves, times_ms=[last_ms] * moves
    )
    assert was_played(get_game("bobby"), run) == played


@seeded
@given(results, results)
def test_merits_order_by_score_and_then_time_to_the_millisecond(first, second):
    by_rules = (first[0], -first[1]) > (second[0], -second[1])
    assert (float(points.pack(*first)) > float(points.pack(*second))) == by_rules
    assert float(points.pack(*first)) > float(points.pack(first[0], first[1] + 1))


@seeded
@given(st.lists(results, min_size=1, max_size=31))
def test_a_months_merits_add_up_exactly_in_a_double(month):
    total = sum(float(points.pack(*result)) for result in month)
    assert points.unpack(total) == tuple(map(sum, zip(*month, strict=True)))


@pytest.mark.parametrize(("day", "date"), [(0, "1970-01-01"), (21_243, "2028-02-29")])
def test_days_and_dates(day, date):
    assert (date_of(day), day_of(date)) == (date, day)
