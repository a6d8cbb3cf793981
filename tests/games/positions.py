"""Boards set up card by card, and the published vectors."""

import json
from pathlib import Path

import pytest

from samedeal_protocol.games import IllegalMove
from samedeal_protocol.games.blondes_and_brunettes.rules import PILES, BlondesBoard
from samedeal_protocol.games.bobby.rules import BobbyBoard
from samedeal_protocol.games.klondike import rules as klondike_rules
from samedeal_protocol.games.spider import rules as spider_rules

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


def _face_down_piles(piles, tableau, rest, given):
    """A bar parts a pile's face-down cards from its face-up ones, as in "2C 5H | 9S"."""
    parts = {pile: given.get(pile, rest * (pile in tableau)).rpartition("|") for pile in piles}
    face_up = {pile: parts[pile][2].split() for pile in piles}
    return face_up, {pile: tuple(parts[pile][0].split()) for pile in tableau}


def klondike(*, stock="", draws=1, rest="AS", **given):
    rules = klondike_rules
    names = ("w", *rules.TABLEAU, *rules.FOUNDATIONS)
    piles, face_down = _face_down_piles(names, rules.TABLEAU, rest, given)
    score = sum(len(piles[pile]) for pile in rules.FOUNDATIONS)
    board_type = rules.KlondikeBoard if draws == 1 else rules.Klondike3Board
    return board_type(piles, stock.split()[::-1], redeals=-1, score=score, face_down=face_down)


def spider(*, stock="", rest="AS", **given):
    rules = spider_rules
    names = (*rules.TABLEAU, *rules.FOUNDATIONS)
    piles, face_down = _face_down_piles(names, rules.TABLEAU, rest, given)
    return rules.Spider2Board(piles, stock.split()[::-1], score=0, face_down=face_down)


def suit(letter, ranks="A23456789TJQK"):
    return " ".join(rank + letter for rank in ranks)


def refusal(board, move):
    """Check that a move is refused and changes nothing, and give the reason."""
    before = board.view()
    assert move not in before.legal
    with pytest.raises(IllegalMove) as refused:
        board.play(move)
    assert board.view() == before
    return str(refused.value)
