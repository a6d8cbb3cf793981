"""Solvers, house players and hints."""

from itertools import pairwise
from statistics import fmean

import pytest

from samedeal_protocol.games import LEVELS, Run, get_game, house_run

SEEDS = [f"players-{number}" for number in range(40)]


def play_out(run, strategy):
    while (move := strategy(run.view())) is not None:
        run.play(move)
        assert run.seq < 1500
    return run


def test_the_solver_wins_many_deals_and_every_line_is_a_win(game):
    lines = {seed: line for seed in SEEDS if (line := game.solve(seed))}
    assert len(lines) >= len(SEEDS) // 4
    for seed, line in lines.items():
        assert Run(game, seed, line).outcome == "cleared"
    assert game.solve(seed) == line


def test_the_levels_stop_by_themselves_and_are_in_order(game):
    means = [
        fmean(play_out(Run(game, seed), game.player(level, seed)).score for seed in SEEDS)
        for level in LEVELS
    ]
    assert all(weaker + 2 < stronger for weaker, stronger in pairwise(means))


def test_following_hints_ends_at_a_clear_or_the_nudge_to_stop(game):
    for seed in SEEDS[:20]:
        run = play_out(Run(game, seed), game.hint)
        assert game.spent(run.view()) != run.board.won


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
    moves, times_ms = house_run(game, SEEDS[0], level)
    assert (moves, times_ms) == house_run(game, SEEDS[0], level)
    assert Run(game, SEEDS[0], moves).seq == len(times_ms)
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
