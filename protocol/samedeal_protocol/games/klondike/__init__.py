"""Klondike: one deck, seven piles dealt face down, and a foundation for each suit."""

from random import Random
from typing import ClassVar

from ..advised import AdvisedGame
from ..board import Board
from ..game import Plan
from ..search import Budget
from ..view import STOCK, Advice, View
from . import gestures, players, playout, rules, solver

_SUMMARY = (
    "Get all 52 cards onto the four foundations, each suit from Ace up to King.\n"
    "The tableau builds down in alternating colours, and face-up cards may move together.\n"
    "An uncovered card turns up. An empty pile takes only a King.\n"
    "Play the top of the waste. A foundation's top may come back down.\n"
    "Draw {} at a time, and go through the stock as often as you like."
)


class Klondike(AdvisedGame):
    board_type: ClassVar[type[rules.KlondikeBoard]] = rules.KlondikeBoard
    id = board_type.game
    name = "Klondike"
    variant = "Draw 1"
    cards = 52
    time_limit_s = 600
    layout = ((STOCK, "w", *rules.FOUNDATIONS), rules.TABLEAU)
    summary = _SUMMARY.format("one card")
    lesson = (
        "Turn up face-down cards before anything else, starting with the pile that hides the most. "
        "The stock will come round again."
    )

    @property
    def family(self) -> str:
        return Klondike.name

    def deal(self, seed: str) -> Board:
        return self.board_type.deal(self.deck(seed))

    def advise(self, view: View) -> Advice | None:
        return players.advise(view, self.draws)

    def finish(self, view: View) -> list[str]:
        # With single draws, any card of the stock can be reached, whatever its order.
        if view.stock and self.draws == 1 and not any(view.hidden.values()):
            return ["draw"] * view.stock
        return super().finish(view)

    def _finish(self, view: View) -> list[str]:
        return gestures.finish(self.board_type.showing(view))

    def _play_out(self, board: Board, rng: Random) -> int:
        return playout.play_out(board, self.draws, rng)

    def _solve(self, board: Board, effort: int, budget: Budget) -> list[str] | None:
        return solver.solve(board, self.draws, effort, budget)

    def _prove(self, board: Board, budget: Budget) -> list[str] | None:
        return solver.prove(board, self.draws, budget)

    def _tap(self, view: View, pile: str) -> list[str]:
        return gestures.tap(view, pile)

    def _tap_card(self, view: View, pile: str, index: int) -> list[str]:
        return gestures.tap_card(view, pile, index)

    def _planner(self, level: str, rng: Random) -> Plan:
        return players.HardPlan(self.draws) if level == "hard" else super()._planner(level, rng)

    def _plan(self, view: View, level: str, rng: Random) -> list[str]:
        return players.plan(view, level, rng, self.draws)


class Klondike3(Klondike):
    board_type = rules.Klondike3Board
    id = board_type.game
    name = "Klondike, draw 3"
    variant = "Draw 3"
    draws = board_type.draws
    summary = _SUMMARY.format("three cards")
    lesson = (
        "Only every third card of the stock comes up. Playing one shifts all that follow it, "
        "so the next pass offers new cards. Turn up face-down cards first."
    )
