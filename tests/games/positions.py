"""Boards set up card by card, and the published vectors."""

import json
from pathlib import Path

import pytest

from samedeal_protocol.games import IllegalMove
from samedeal_protocol.games.blondes_and_brunettes.rules import PILES, BlondesBoard
from samedeal_protocol.games.bobby.rules import BobbyBoard

VECTORS = Path(__file__).parents[2] / "protocol" / "vectors"

# A complete foundation on base 5.
COMPLETE = "5S 6H 7S 8H 9S TH JS QH KS AH 2S 3H 4S"


def vector(name):
    return json.loads((VECTORS / f"{name}.json").read_bytes())


def bobby(*, stock="", redeals=2, w="", f1="", f2=""):
    """Piles are written bottom to top, and the stock in the order drawn."""
    piles = {"w": w.split(), "f1": f1.split(), "f2": f2.split()}
    score = len(piles["f1"]) + len(piles["f2"])
    return BobbyBoard(piles, stock.split()[::-1], redeals=redeals, score=score)


def blondes(*, stock="", base="5", rest="9C", **given):
    """Tableau piles that aren't given hold `rest`, a card that takes no part."""
    piles = {pile: given.get(pile, rest if pile[0] == "t" else "").split() for pile in PILES}
    score = sum(len(cards) for pile, cards in piles.items() if pile[0] == "f")
    return BlondesBoard(piles, stock.split()[::-1], base=base, score=score)


def refusal(board, move):
    """Check that a move is refused and changes nothing, and give the reason."""
    before = board.view()
    assert move not in before.legal
    with pytest.raises(IllegalMove) as refused:
        board.play(move)
    assert board.view() == before
    return str(refused.value)
