"""Blondes and Brunettes: two decks, built in alternating colours from a base rank."""

from collections.abc import Sequence
from random import Random

from ..board import Board, win_by
from ..game import Game
from ..search import Budget
from ..view import STOCK, Advice, View
from . import gestures, players, playout, proof, rules, solver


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
    lesson = (
        "Empty a tableau pile before you draw. It refills from the stock, "
        "and that is one card fewer to bury in the waste."
    )
    variant = "Classic"

    @property
    def family(self) -> str:
        return BlondesAndBrunettes.name

    def deal(self, seed: str) -> Board:
        return rules.deal(self.deck(seed))

    def hint(self, view: View) -> str | None:
        return players.hint(view)

    def _play_out(self, board: Board, rng: Random) -> int:
        return playout.play_out(board, rng)

    def _solve(self, board: Board, effort: int, budget: Budget) -> list[str] | None:
        return solver.solve(board, effort, budget)

    def _prove(self, board: Board, budget: Budget) -> list[str] | None:
        return proof.prove(board, budget)

    def _explain(self, view: View, move: str) -> Advice:
        return players.explain(view, move)

    def _finish(self, view: View) -> list[str]:
        return win_by(rules.BlondesBoard.showing(view), gestures.homeward)

    def _tap(self, view: View, pile: str) -> list[str]:
        return gestures.tap(view, pile)

    def _plan(self, view: View, level: str, rng: Random) -> Sequence[str]:
        return players.plan(view, level, rng)
