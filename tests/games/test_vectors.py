"""The rules against protocol/vectors/. The records there are run by test_verify.py."""

from dataclasses import asdict

import pytest

from samedeal_protocol.games import MalformedMove, Run, commitment, get_game, shuffle
from tests.games import gesture_vectors, outlook_vectors
from tests.games.positions import refusal, vector

REFUSED = vector("refused_moves")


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
        assert game.deck(deal["seed"]) == deal["deck"].split()
        if game.family != "Spider":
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


@pytest.mark.parametrize(("game_id", "case"), vector("more_games").items())
def test_lines_from_a_separate_implementation(game_id, case):
    for moves, board in ("", case["opening"]), (case["moves"], case["after"]):
        run = Run(get_game(game_id), case["seed"], moves.split())
        assert {"hidden": {}} | shown(run.board) == board


def test_outlook(game):
    rows = [row for row in vector("outlook") if row["game"] == game.id]
    assert set("".join(row["spent"] for row in rows)) == {"y", "n"}
    for row in rows:
        moves = row["moves"].split()
        first = len(moves) + 1 - len(row["spent"])
        assert outlook_vectors.verdicts(game, row["seed"], moves, first) == row["spent"]


def test_gestures(game):
    published = [case for case in vector("gestures") if case["game"] == game.id]
    assert list(gesture_vectors.cases(game)) == published


@pytest.mark.parametrize("case", REFUSED["illegal"], ids=lambda c: f"{c['game']}: {c['why']}")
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
