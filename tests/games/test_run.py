"""Runs, undo, views and the registry."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from samedeal_protocol.games import (
    MOVE_LIMIT,
    STOCK,
    IllegalMove,
    MalformedMove,
    Run,
    UnknownGame,
    get_game,
)
from tests.games.positions import vector

BOBBY = get_game("bobby")


def test_undo_restores_each_earlier_board_and_never_lowers_the_score(game):
    rng, run = Random(1), Run(game, "undo")
    views, best = [run.board.view()], run.score
    for undo_share in (0.1, 0.8, 0.3, 0.9, 0.2):
        for _ in range(120):
            if len(views) > 1 and (run.outcome or rng.random() < undo_share):
                run.undo()
                views.pop()
                assert run.board.view() == views[-1]
            else:
                run.play(rng.choice(run.board.legal()))
                views.append(run.board.view())
            best = max(best, views[-1].score)
            assert run.view() == replace(views[-1], score=best)
    assert run.seq == 600
    rebuilt = Run(game, "undo", run.moves)
    assert (rebuilt.view(), rebuilt.moves) == (run.view(), run.moves)


def test_unseen_falls_with_each_new_card_and_never_rises():
    run = Run(BOBBY, "a")
    counts = []
    for move in ["draw", "draw", "undo", "draw", "f1-f2", *["draw"] * 49, "redeal", "draw"]:
        run.undo() if move == "undo" else run.play(move)
        counts.append(run.unseen)
    assert counts == [50, 49, 49, 49, 49, *range(48, -1, -1), 0, 0]
    assert Run(BOBBY, "a", [*run.moves, *["undo"] * 5]).unseen == 0


def test_an_undo_with_nothing_to_take_back_is_refused_and_not_logged():
    run = Run(BOBBY, "a", ["draw", "undo"])
    for _ in range(2):
        with pytest.raises(IllegalMove, match="nothing to undo"):
            run.undo()
    run.play("draw")
    run.undo()
    assert (run.moves, run.board.stock) == (["draw", "undo"] * 2, 51)


def test_play_does_not_take_undo():
    run = Run(BOBBY, "a", ["draw"])
    with pytest.raises(MalformedMove):
        run.play("undo")
    assert run.moves == ["draw"]


def test_a_clear_is_final_but_a_stuck_board_can_be_undone():
    won = vector("bobby")["games"][0]
    with pytest.raises(IllegalMove, match="won"):
        Run(BOBBY, won["seed"], [*won["moves"].split(), "undo"])
    record = vector("records/stuck")
    run = Run(BOBBY, record["seed"], record["runs"][0]["moves"])
    assert run.outcome == "stuck"
    run.undo()
    assert run.outcome is None


def test_the_work_of_an_undo_does_not_grow_with_the_log(monkeypatch):
    board_type, applied = type(BOBBY.deal("a")), []
    apply = board_type._apply
    monkeypatch.setattr(board_type, "_apply", lambda *args: applied.append(1) or apply(*args))
    run = Run(BOBBY, "a", ["f1-f2", "f2-f1"] * 1000 + ["undo", "undo", "f1-f2", "f2-f1"] * 700)
    assert len(applied) < 20 * run.seq


def test_a_run_ends_at_the_move_limit():
    run = Run(BOBBY, "a", (["f1-f2", "f2-f1"] * MOVE_LIMIT)[: MOVE_LIMIT - 1])
    assert run.outcome is None
    run.play("draw")
    assert run.outcome == "move_limit"
    for refused in (run.undo, lambda: run.play("draw")):
        with pytest.raises(IllegalMove, match="5,000 moves"):
            refused()


def test_changing_a_view_or_the_legal_list_leaves_the_board_alone(game):
    board = game.deal("a")
    view = board.view()
    for cards in view.piles.values():
        cards.clear()
    view.legal.clear()
    board.legal().clear()
    assert board.view() == game.deal("a").view()


def test_no_repr_shows_the_stock_or_the_seed():
    run = Run(BOBBY, "example-0", ["draw"])
    assert repr(run) == "<Run bobby seq=1 score=1>"
    assert repr(run.board) == "<Board bobby score=1 stock=50 w=4H f1=KC>"
    assert str(run.view()).splitlines() == [
        "bobby: score 1, stock 50, redeals 2",
        "    w: 4H",
        "   f1: KC",
        "   f2: --",
        "legal: draw w-f2 f1-f2",
    ]


def test_the_layout_places_every_pile_once(game):
    placed = [pile for row in game.layout for pile in row]
    assert sorted(placed) == sorted([STOCK, *game.deal("a").piles])


def test_an_unknown_game_lists_the_known_ones():
    with pytest.raises(UnknownGame, match=r"'Bobby'.*bobby, blondes_and_brunettes"):
        get_game("Bobby")


def test_the_games_load_without_pydantic():
    program = "import sys, samedeal_protocol.games; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
