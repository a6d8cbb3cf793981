"""The rules against protocol/vectors/. The records there are run by test_verify.py."""

from dataclasses import asdict

import pytest

from samedeal_protocol.games import GAMES, MalformedMove, Run, commitment, get_game, shuffle
from tests.games.positions import refusal, vector

REFUSED = vector("refused_moves")
ILLEGAL = [case for case in REFUSED["illegal"] if case["game"] in GAMES]


def shown(board):
    fields = asdict(board.view())
    del fields["game"]
    if not fields["hidden"]:
        del fields["hidden"]
    return fields | {"legal": sorted(fields["legal"])}


def count_sequences(board, counts, depth=0):
    counts[depth] += len(board.legal())
    if depth + 1 < len(counts):
        for move in board.legal():
            after = board.copy()
            after.play(move)
            count_sequences(after, counts, depth + 1)
    return counts


def test_shuffle_commitment_and_opening_board(game):
    for deal in vector(game.id)["deals"]:
        assert shuffle(game.id, deal["seed"], game.cards // 52) == deal["deck"].split()
        assert commitment(game.id, deal["seed"]) == deal["commitment"]
        assert shown(game.deal(deal["seed"])) == deal["start"]


def test_move_trees(game):
    for deal in vector(game.id)["deals"]:
        counts = [0] * len(deal["move_tree"])
        assert count_sequences(game.deal(deal["seed"]), counts) == deal["move_tree"]


def test_whole_games(game):
    for played in vector(game.id)["games"]:
        run = Run(game, played["seed"])
        columns = (played[column].split() for column in ("moves", "legal_counts", "scores"))
        for move, legal_count, score in zip(*columns, strict=True):
            assert run.outcome is None
            assert len(run.board.legal()) == int(legal_count)
            run.play(move)
            assert run.score == int(score)
        assert shown(run.board) == played["end"]
        assert run.outcome == "cleared"


@pytest.mark.parametrize("case", ILLEGAL, ids=lambda c: f"{c['game']}: {c['why']}")
def test_illegal_moves(case):
    (line,) = (g["moves"] for g in vector(case["game"])["games"] if g["seed"] == case["seed"])
    run = Run(get_game(case["game"]), case["seed"], line.split()[: case["after"]])
    assert refusal(run.board, case["move"]).endswith(".")


def test_malformed_moves(game):
    board = game.deal("example-0")
    for move in REFUSED["malformed"][game.id]:
        with pytest.raises(MalformedMove, match="is not a move"):
            board.play(move)
    assert board.view() == game.deal("example-0").view()
