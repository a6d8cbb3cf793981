"""From signals to reasons, with no deal played."""

from itertools import count

import pytest

from samedeal_server.fair_play.comparisons import TRIES
from samedeal_server.fair_play.judgement import reasons_for
from samedeal_server.fair_play.signals import Attempt, Signals

_numbers = count()
CLASSMATE = [Attempt(race="first", player="classmate")]


def run(**fields):
    usual = {"game": "bobby", "score": 40, "time_ms": 150_000, "choices": 120, "ms_per_choice": 900}
    return Signals(race=f"r{next(_numbers)}", **usual | fields)


def runs(number, **fields):
    return [run(**fields) for _ in range(number)]


def feats(number, **fields):
    return runs(number, score=52, equalled_by=0, **fields)


def kinds(recent):
    return [reason.kind for reason in reasons_for(recent)]


@pytest.mark.parametrize(
    "recent",
    [
        pytest.param([], id="no races"),
        pytest.param(feats(3), id="a lucky streak"),
        pytest.param(runs(30, score=52, equalled_by=TRIES), id="clears that anyone makes"),
        pytest.param([*feats(1), *runs(2, fell_short=True)] * 10, id="a good player"),
        pytest.param(feats(2) + feats(2, game="blondes_and_brunettes"), id="luck in two games"),
        pytest.param(runs(30, fell_short=True, earlier=CLASSMATE), id="a classroom"),
        pytest.param(feats(1, earlier=CLASSMATE), id="a classroom's best"),
        pytest.param(runs(2, bot="hard"), id="two runs without a slip"),
        pytest.param([run(bot="hard"), *runs(4)] * 6, id="now and then without a slip"),
        pytest.param(runs(5, opponent="a", won=True, walkover=True), id="a few walkovers"),
        pytest.param(
            [run(opponent="a", won=True, walkover=True), run(opponent="b")] * 15,
            id="a club with one who always gives up",
        ),
        pytest.param(
            [*runs(9, opponent="a", won=True), run(opponent="a")] * 3, id="a weaker friend"
        ),
        pytest.param([run(opponent=f"p{n % 5}", won=True) for n in range(30)], id="a club's best"),
    ],
)
def test_honest_play_gives_no_reason(recent):
    assert reasons_for(recent) == []


@pytest.mark.parametrize(
    ("cheating", "kind", "words"),
    [
        (runs(3, bot="medium"), "bot", "the medium bot makes in 3 races"),
        (runs(1, bot="hard", ms_per_choice=300), "bot", "300 ms"),
        (runs(1, solver_moves=80), "solver", "in 1 race, for up to 80 moves"),
        (feats(4), "results", "4 of 4 deals"),
        (runs(6, opponent="a", won=True, walkover=True, rating_change=2), "farming", "+12 points"),
        (runs(15, opponent="a", won=True), "farming", "1 opponent who never won: a"),
    ],
)
def test_a_reason_names_its_races_whatever_came_before_and_after(cheating, kind, words):
    (reason,) = reasons_for(runs(7, fell_short=True) + cheating + runs(7, fell_short=True))
    assert reason.kind == kind and words in reason.sentence
    assert reason.races == tuple(signals.race for signals in cheating)


def test_scouting_names_the_earlier_attempt():
    rehearsed = run(score=52, time_ms=40_000, equalled_by=0, earlier=CLASSMATE)
    (reason,) = reasons_for([rehearsed])
    assert "52 cards in 40 s" in reason.sentence and "by classmate" in reason.sentence
    assert reason.races == (rehearsed.race, "first")
    assert kinds([rehearsed.model_copy(update={"earlier": []})]) == []
    assert kinds(feats(4, earlier=CLASSMATE)) == ["results", "scouting"]


def test_a_game_that_this_release_lacks_is_named_by_its_id():
    (reason,) = reasons_for(feats(4, game="newer_game"))
    assert "in newer_game" in reason.sentence
