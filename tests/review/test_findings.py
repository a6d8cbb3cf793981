"""What an analysis says of a run, in every game. The searches are small, to keep this quick."""

from functools import cache
from itertools import accumulate, pairwise
from random import Random

import pytest

from samedeal_protocol import analysis as engine
from samedeal_protocol.analysis.effort import Effort
from samedeal_protocol.analysis.lines import shortened
from samedeal_protocol.analysis.moments import find_moments
from samedeal_protocol.analysis.opponent import compare
from samedeal_protocol.analysis.steps import steps_of
from samedeal_protocol.analysis.track import Track, after, table, taking_back, wins
from samedeal_protocol.games import GAMES, Run, get_game, house_run
from tests.games.positions import bobby
from tests.games.twins import twin
from tests.rig.races import winnable

from .runs import record_of

BOBBY = get_game("bobby")
every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@pytest.fixture(autouse=True)
def small_searches(monkeypatch):
    monkeypatch.setattr(engine, "effort_for", lambda _: Effort(positions=100, samples=8))


def analysed(game, seed, *logs, **more):
    return engine.analyse(record_of(game, seed, *logs, **more), "p0")


@cache
def careless(game, seed):
    return house_run(game, seed, "easy")[0]


def drawing_to_the_end(game, seed, moves):
    run = Run(game, seed, moves)
    while turns := [move for move in run.board.legal() if move in ("draw", "redeal")]:
        run.play(turns[0])
    return run.moves


@every_game
def test_a_lost_run_gets_a_line_that_wins_and_that_a_person_can_follow(game):
    seed, solution = winnable(game.id)
    moves, told = careless(game, seed), []
    record = record_of(game, seed, moves, solution[:30], solution=solution)
    found = engine.analyse(record, "p0", lambda _, percent: told.append(percent))
    assert told == sorted(set(told)) and (told[0], told[-1]) == (0, 100)

    board = Run(game, seed, moves[: found.winnable_until]).board
    assert wins(board, found.line)
    assert [move for step in found.steps for move in step.moves] == found.line
    boards = list(accumulate(found.line, lambda now, move: after(now, [move]), initial=board))
    assert len(set(map(table, boards))) == len(boards), "no position comes twice"
    for at in range(0, len(found.line), 7):
        assert not wins(boards[at], found.line[at + 1 :]), "no move can be left out"

    if point := found.turning_point:
        assert point.seq == found.winnable_until and point.played.moves[0] == moves[point.seq]
        assert point.better.moves[0] == found.line[0] != moves[point.seq]
        assert ("and not after it" in found.summary) == (point.verdict == "lost")
    else:
        assert found.winnable_until == len(moves)
    assert len(found.moments) <= 3
    for moment in found.moments:
        there = Run(game, seed, moves[: moment.seq]).board
        assert moment.gain > 0 and moment.played.moves[0] == moves[moment.seq]
        assert after(there, moment.better.moves) and moment.better.source
    parting = found.opponent.parting
    own, theirs = moves[: parting.seq], solution[: parting.opponent_seq]
    assert table(Run(game, seed, own).board) == table(Run(game, seed, theirs).board)


@every_game
def test_no_moment_depends_on_a_card_that_the_player_had_not_seen(game):
    moves = careless(game, "twins")[:40]
    other = twin(game, "twins", moves[:-1], Random(1))
    assert other.deck("twins") != game.deck("twins")
    found, again = (
        find_moments(Track(each, "twins", moves), 30, 0, 4, lambda _: None)
        for each in (game, other)
    )
    assert found == again


def test_passing_over_plays_in_plain_sight_is_pointed_out_whatever_the_stock_held(monkeypatch):
    monkeypatch.setattr(engine, "effort_for", lambda _: Effort(positions=100, samples=48))
    seed, _ = winnable("bobby")
    found = analysed(BOBBY, seed, drawing_to_the_end(BOBBY, seed, []))
    assert 1 <= len(found.moments) <= 3
    for moment in found.moments:
        assert moment.played.source == "stock" and moment.better.source != "stock"
        assert f"Move {moment.seq + 1} was to " in moment.text


def test_a_move_that_throws_away_a_known_ending_is_proved_lost_and_was_there_to_be_seen():
    seed, line = winnable("bobby")
    last = max(at for at, move in enumerate(line) if move == "draw")
    track = Track(BOBBY, seed, line)
    at, move = next(
        (at, move)
        for at in range(last, 0, -1)
        for move in track.boards[at].legal()
        if BOBBY.prove(after(track.boards[at], [move]), 400).result == "lost"
    )
    found = analysed(
        BOBBY, seed, drawing_to_the_end(BOBBY, seed, [*line[:at], move]), solution=line
    )
    point = found.turning_point
    assert (point.seq, point.verdict, point.sight) == (at, "lost", "seen")
    assert found.summary == f"The deal could be won before move {at + 1}, and not after it."


def test_a_sound_move_that_a_face_down_card_punishes_is_put_down_to_hindsight(monkeypatch):
    monkeypatch.undo()
    game, seed = get_game("klondike_3"), "bench-analysis-6"
    found = analysed(game, seed, careless(game, seed), solution=game.solve(seed))
    point = found.turning_point
    assert (point.verdict, point.sight) == ("lost", "hindsight")
    assert "only with hindsight" in point.text
    assert point.seq not in [moment.seq for moment in found.moments]


def test_a_search_that_gives_up_says_only_that_no_win_was_found(monkeypatch):
    monkeypatch.setattr(engine, "effort_for", lambda _: Effort(positions=1, samples=8))
    game = get_game("spider_2")
    seed, solution = winnable(game.id)
    moves = ["draw", "draw"]
    found = analysed(game, seed, moves, solution=solution)
    assert found.turning_point.verdict == "unknown"
    assert "No win was found after it, though there may be one" in found.summary
    found = analysed(game, seed, moves)
    assert (found.winnable_until, found.line, found.turning_point) == (None, None, None)
    assert "doesn't prove" in found.summary


def test_a_run_that_won_or_never_moved_or_undid_its_mistake_is_not_blamed():
    seed, line = winnable("bobby")
    won = analysed(BOBBY, seed, line, line)
    assert (won.winnable_until, won.line, won.moments) == (len(line), [], [])
    assert won.opponent.parting is None and won.summary == "This run cleared the board."
    idle = analysed(BOBBY, seed, [], line)
    assert (idle.winnable_until, idle.time.text) == (0, "No move was made.")
    assert wins(BOBBY.deal(seed), idle.line) and idle.opponent.parting.played is None
    wasted = drawing_to_the_end(BOBBY, seed, [])[:-1]
    undone = analysed(BOBBY, seed, [*wasted, *["undo"] * len(wasted)], solution=line)
    assert (undone.winnable_until, undone.turning_point) == (2 * len(wasted), None)
    with pytest.raises(engine.NoSuchRun):
        engine.analyse(record_of(BOBBY, seed, []), "nobody")


def test_what_a_parting_was_worth_is_the_same_from_both_sides(monkeypatch):
    monkeypatch.setattr(engine, "effort_for", lambda _: Effort(positions=10, samples=48))
    seed, line = winnable("bobby")
    at = max(at for at, move in enumerate(line) if move == "draw" and line[at - 1][0] == "w") - 1
    record = record_of(BOBBY, seed, line, drawing_to_the_end(BOBBY, seed, line[:at]))
    winner, loser = (engine.analyse(record, player).opponent.parting for player in ("p0", "p1"))
    assert winner.seq == loser.seq <= at and winner.played == loser.opponent_played
    assert winner.worth == -loser.worth > 0
    assert "the opponent's choice scores" in loser.text


def test_a_parting_that_is_also_a_moment_has_the_moments_figure():
    game, seed = get_game("spider_1"), "bench-analysis-2"
    hint = game.hint(game.deal(seed).view())
    track, record = Track(game, seed, ["draw"]), record_of(game, seed, ["draw"], [hint])
    (moment,) = find_moments(track, 0, 0, 40, lambda _: None)
    assert compare(track, *record.runs, [moment], 2).parting.worth == -moment.gain


def test_time_is_split_up_and_a_head_start_takes_none():
    seed, line = winnable("bobby")
    record = record_of(BOBBY, seed, line[:12], head_start=2, solution=line)
    waits = [0, 0, 4000, *[500] * 5, 65_000, *[500] * 3]
    record.runs[0].times_ms[:] = accumulate(waits)
    time = engine.analyse(record, "p0").time
    assert (time.total_ms, time.first_move_ms) == (73_000, 4000)
    assert time.drawing_ms == sum(waits[at] for at in range(3, 12) if line[at] == "draw")
    assert time.first_move_ms + time.drawing_ms + time.playing_ms == time.total_ms
    assert [(pause.seq, pause.ms) for pause in time.pauses] == [(8, 65_000), (2, 4000)]
    assert time.text.endswith("The longest pause was 1:05, before move 9.")


def test_a_slide_is_one_step_and_detours_are_cut():
    board = bobby(f1="2S 3S 4S 5S", f2="6S", stock="2H", redeals=2)
    slide = ["f1-f2"] * 2
    steps = list(steps_of(BOBBY, board, ["draw", *slide, "w-f1"]))
    assert [(step.text, step.cards) for step in steps] == [
        ("Draw", 0),
        ("Slide to 4♠", 2),
        ("Play 2♥ onto 3♠", 1),
    ]
    detours = ["f1-f2", "f2-f1", "draw", "redeal", "draw", *slide, "f1-f2", "f2-f1", "w-f1"]
    assert shortened(BOBBY, board, detours) == ["draw", "f2-f1", "w-f2"]


def test_moves_that_can_be_taken_back_are_neither_blamed_nor_retraced():
    game, rng = get_game("spider_1"), Random(1)
    seed, line = winnable(game.id)
    given = 2 * len(line) // 3
    run = Run(game, seed, line[:given])
    for _ in range(300):
        board = run.board
        idle = [move for move in board.legal() if taking_back(board, move, after(board, [move]))]
        run.play(rng.choice(idle))
    found = analysed(game, seed, run.moves, solution=line, head_start=given)
    assert (found.winnable_until, found.moments) == (run.seq, [])
    assert len(found.line) < 2 * (len(line) - given)


def test_a_tidy_line_of_bobby_never_slides_twice_running():
    seed, line = winnable("bobby")
    found = analysed(BOBBY, seed, [], solution=line)
    assert len(found.steps) < len(found.line)
    assert not any(
        one.text.startswith("Slide") and two.text.startswith("Slide")
        for one, two in pairwise(found.steps)
    )
