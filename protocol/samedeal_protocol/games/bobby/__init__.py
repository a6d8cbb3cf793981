"""Bobby: one deck, and two foundations that build up or down."""

from collections.abc import Mapping, Sequence
from random import Random

from ..board import Board, win_by
from ..game import Game, PileKind
from ..search import Budget
from ..view import STOCK, Advice, View
from . import gestures, players, playout, proof, rules, solver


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
    lesson = (
        "Keep a foundation empty, or the two top cards one rank apart. "
        "Then you can slide to any card, and almost anything that you draw will play."
    )

    @property
    def kinds(self) -> Mapping[str, PileKind]:
        return {"w": "waste", "f1": "chain", "f2": "chain"}

    def deal(self, seed: str) -> Board:
        return rules.deal(self.deck(seed))

    def hint(self, view: View) -> str | None:
        return players.hint(view)

    def slide_to(self, view: View, pile: str, index: int) -> list[str]:
        return gestures.slide_to(view, pile, index)

    def slide(self, view: View, source_pile: str) -> list[str]:
        return gestures.slide(view, source_pile)

    def tidy(self, board: Board, line: list[str]) -> list[str]:
        return proof.with_fewest_slides(board, line)

    def _tap(self, view: View, pile: str) -> list[str]:
        # Where to part the chain is the player's choice, so a foundation needs a card named.
        return gestures.play_waste(view) if pile == "w" else []

    def _tap_card(self, view: View, pile: str, index: int) -> list[str]:
        return self.slide_to(view, pile, index) or super()._tap_card(view, pile, index)

    def _play_out(self, board: Board, rng: Random) -> int:
        return playout.play_out(board, rng)

    def _solve(self, board: Board, effort: int, budget: Budget) -> list[str] | None:
        return solver.solve(board, effort, budget)

    def _prove(self, board: Board, budget: Budget) -> list[str] | None:
        return proof.prove(board, budget)

    def _explain(self, view: View, move: str) -> Advice:
        return players.explain(view, move)

    def _finish(self, view: View) -> list[str]:
        board = rules.BobbyBoard.showing(view)
        return win_by(board, lambda now: next(iter(gestures.play_waste(now)), None))

    def _plan(self, view: View, level: str, rng: Random) -> Sequence[str]:
        return players.plan(view, level, rng)
