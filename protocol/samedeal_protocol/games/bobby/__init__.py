"""Bobby: one deck, and two foundations that build up or down."""

from collections.abc import Sequence
from random import Random

from ..board import Board
from ..game import Game
from ..view import STOCK, View
from . import gestures, players, rules, solver


class Bobby(Game):
    id = rules.BobbyBoard.game
    name = "Bobby"
    cards = 52
    time_limit_s = 300
    layout = ((STOCK, "w"), rules.FOUNDATIONS)
    summary = (
        "Get all 52 cards onto the two foundations.\n"
        "A foundation takes a card one rank up or down, of any suit; King and Ace are neighbours.\n"
        "An empty foundation takes any card.\n"
        "Play the top of the waste, or move cards from one foundation to the other.\n"
        "Draw one card at a time. You may go through the stock three times."
    )

    def deal(self, seed: str) -> Board:
        return rules.deal(self.deck(seed))

    def solve(self, seed: str) -> list[str] | None:
        return solver.solve(self.deck(seed))

    def hint(self, view: View) -> str | None:
        return players.hint(view)

    def slide(self, view: View, source_pile: str) -> list[str]:
        return gestures.slide(view, source_pile)

    def _tap(self, view: View, pile: str) -> list[str]:
        return gestures.tap(view, pile)

    def _plan(self, view: View, level: str, rng: Random) -> Sequence[str]:
        return players.plan(view, level, rng)
