"""Blondes and Brunettes: two decks, built in alternating colours from a base rank."""

from collections.abc import Sequence
from random import Random

from ..board import Board
from ..game import Game
from ..view import STOCK, View
from . import gestures, players, rules, solver


class BlondesAndBrunettes(Game):
    id = rules.BlondesBoard.game
    name = "Blondes and Brunettes"
    cards = 104
    time_limit_s = 600
    layout = ((STOCK, "w", "r"), rules.FOUNDATIONS, rules.TABLEAU)
    summary = (
        "Get all 104 cards onto the eight foundations, 13 on each.\n"
        "A foundation starts with the base rank and builds up in alternating colours.\n"
        "The tableau builds down in alternating colours, one card at a time. Ranks wrap.\n"
        "The reserve plays only to a foundation. A foundation's top may come back down.\n"
        "An emptied pile refills from the stock, then the waste. There is one pass."
    )

    def deal(self, seed: str) -> Board:
        return rules.deal(self.deck(seed))

    def solve(self, seed: str) -> list[str] | None:
        return solver.solve(self.deck(seed))

    def hint(self, view: View) -> str | None:
        return players.hint(view)

    def _tap(self, view: View, pile: str) -> list[str]:
        return gestures.tap(view, pile)

    def _plan(self, view: View, level: str, rng: Random) -> Sequence[str]:
        return players.plan(view, level, rng)
