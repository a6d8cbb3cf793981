"""Signora: Blondes and Brunettes with a longer reserve, and foundations that start from the Ace."""

from .blondes_and_brunettes import BlondesAndBrunettes
from .blondes_and_brunettes.rules import BlondesBoard, lay_out
from .board import Board


class SignoraBoard(BlondesBoard):
    __slots__ = ()

    game = "signora"


class Signora(BlondesAndBrunettes):
    id = SignoraBoard.game
    name = variant = "Signora"
    summary = BlondesAndBrunettes.summary.replace("the base rank", "an Ace")

    def deal(self, seed: str) -> Board:
        piles, stock = lay_out(self.deck(seed), reserve=11)
        return SignoraBoard(piles, stock, base="A", score=0)
