"""Solvers, house players and hints."""

import re
from itertools import pairwise
from random import Random
from statistics import fmean

import pytest

from samedeal_protocol.games import LEVELS, Run, get_game, house_run
from samedeal_protocol.games.outlook import way_on
from tests.games.positions import vector

SEEDS = [f"players-{number}" for number in range(40)]


def play_out(run, strategy):
    while (move := strategy(run.view())) is not None:
        run.play(move)
        assert run.seq < 1500
    return run


def out_of_play(view):
    waiting = (len(view.piles.get(pile, ())) for pile in ("w", "r"))
    return view.stock + sum(view.hidden.values()) + sum(waiting)


def seeds_for(game):
    """Spider's deals take longer, and its levels are far enough apart to need fewer."""
    return SEEDS[:8] if game.family == "Spider" else SEEDS


def test_the_solver_wins_many_deals_and_every_line_is_a_win(game):
    lines = {seed: line for seed in seeds_for(game) if (line := game.solve(seed))}
    assert len(lines) >= len(seeds_for(game)) // 4
    for seed, line in lines.items():
        assert Run(game, seed, line).outcome == "cleared"
    assert game.solve(seed) == line


def test_the_solver_starts_from_any_board_and_leaves_it_alone(game):
    won = vector(game.id)["games"][0]
    moves = won["moves"].split()
    assert game.solve_from(Run(game, won["seed"], moves).board) == []
    solved = 0
    for eighths in range(1, 8):
        run = Run(game, won["seed"], moves[: len(moves) * eighths // 8])
        before = run.view()
        if line := game.solve_from(run.board):
            assert run.view() == before
            assert Run(game, won["seed"], run.moves + line).outcome == "cleared"
            solved += 1
    assert solved >= 4


def test_the_levels_stop_by_themselves_and_are_in_order(game):
    seeds = seeds_for(game)
    means = [
        fmean(play_out(Run(game, seed), game.player(level, seed)).score for seed in seeds)
        for level in LEVELS
    ]
    assert all(weaker + 2 < stronger for weaker, stronger in pairwise(means))


def test_following_hints_ends_at_a_clear_or_the_nudge_to_stop(game):
    for seed in seeds_for(game)[:20]:
        run = play_out(Run(game, seed), game.hint)
        # The nudge waits if a longer line than any hint's still helps, as on a few deals.
        while line := way_on(run.board):
            assert not game.spent(run.view()) and len(line) > 1
            before = run.view()
            run = Run(game, seed, run.moves + line)
            assert run.score > before.score or out_of_play(run.view()) < out_of_play(before)
            play_out(run, game.hint)
        assert game.spent(run.view()) != run.board.won


def test_hints_end_from_a_muddled_board_too_and_each_gives_a_reason(game):
    for seed in SEEDS[:3]:
        rng, run = Random(seed), Run(game, seed)
        while run.seq < 40 and not run.outcome:
            run.play(rng.choice(run.board.legal()))
        while advice := game.advise(view := run.view()):
            assert advice.moves[0] == game.hint(view)
            assert re.fullmatch(r"[A-Z].{20,120}\.", advice.why)
            assert not re.search(r"\b([tf]\d|[A2-9TJQK][CDHS])\b", advice.why)
            for move in advice.moves:
                run.play(move)
            assert run.seq < 1500


def test_a_game_finishes_itself_only_when_that_wins(game):
    for won in vector(game.id)["games"]:
        run, offers = Run(game, won["seed"]), 0
        for move in won["moves"].split():
            if moves := game.finish(run.view()):
                finished = Run(game, run.seed, run.moves + moves)
                for later in game.finish(finished.view()):
                    finished.play(later)
                assert finished.outcome == "cleared"
                offers += 1
            run.play(move)
        assert 0 < offers < run.seq * 0.8
        assert game.finish(run.view()) == []


def test_a_player_whose_move_was_lost_still_chooses_legal_moves(game):
    run, strategy = Run(game, SEEDS[0]), game.player("hard")
    for turn in range(600):
        if (move := strategy(run.view())) is None:
            break
        assert move in run.board.legal()
        if turn % 7:
            run.play(move)
    assert run.score > 1


@pytest.mark.parametrize("level", LEVELS)
def test_a_house_run_is_legal_repeatable_and_at_a_human_pace(game, level):
    seed = next(seed for seed in SEEDS if game.solve(seed))
    moves, times_ms = house_run(game, seed, level)
    assert (moves, times_ms) == house_run(game, seed, level)
    assert Run(game, seed, moves).seq == len(times_ms)
    assert all(earlier < later for earlier, later in pairwise([1000, *times_ms]))
    assert 60_000 < times_ms[-1] < game.time_limit_s * 1000


def test_a_house_run_is_cut_at_the_clock(game, monkeypatch):
    moves, times_ms = house_run(game, SEEDS[0], "easy")
    in_time = sum(time_ms < 30_000 for time_ms in times_ms)
    monkeypatch.setattr(type(game), "time_limit_s", 30)
    assert house_run(game, SEEDS[0], "easy") == (moves[:in_time], times_ms[:in_time])


def test_the_house_slides_a_chain_in_one_gesture():
    steps = list(zip(*house_run(get_game("bobby"), SEEDS[0], "hard"), strict=True))
    gaps = [b_ms - a_ms for (a, a_ms), (b, b_ms) in pairwise(steps) if a == b and a[0] == "f"]
    assert gaps
    assert max(gaps) < 100


def test_an_unknown_level_lists_the_known_ones(game):
    with pytest.raises(ValueError, match=r"'expert'.*easy, medium, hard"):
        house_run(game, "a", "expert")
