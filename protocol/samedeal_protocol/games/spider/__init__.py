"""Spider: 104 cards in ten piles, to be sorted into runs from King down to Ace."""

from random import Random
from typing import ClassVar

from ..advised import AdvisedGame
from ..board import Board, win_by
from ..deck import RANKS, shuffled
from ..search import Budget
from ..view import STOCK, Advice, View
from . import gestures, players, playout, rules, solver


class Spider(AdvisedGame):
    board_type: ClassVar[type[rules.SpiderBoard]]
    suits: ClassVar[str]
    #: How many positions the solver looks at between draws.
    looks: ClassVar[int]

    cards = 104
    time_limit_s = 900
    thinking = 2
    layout = ((STOCK, *rules.FOUNDATIONS), rules.TABLEAU)
    summary = (
        "Build eight runs of one suit from King down to Ace. Each goes home by itself.\n"
        "A card goes on any card one rank higher, or on an empty pile.\n"
        "Cards move together only as a descending run of one suit.\n"
        "A draw deals a card to every pile, and none may be empty.\n"
        "Each card that is home, or lies on the next card of its suit, scores one."
    )
    lesson = (
        "Work to empty a pile before you deal again. An empty pile takes any card, "
        "so it lets you sort the others."
    )

    @property
    def family(self) -> str:
        return "Spider"

    def deck(self, seed: str) -> list[str]:
        cards = [rank + suit for suit in self.suits for rank in RANKS]
        return shuffled(self.id, seed, cards * (self.cards // len(cards)))

    def deal(self, seed: str) -> Board:
        return self.board_type.deal(self.deck(seed))

    def advise(self, view: View) -> Advice | None:
        return players.advise(view)

    def _finish(self, view: View) -> list[str]:
        return win_by(self.board_type.showing(view), gestures.joining)

    def _play_out(self, board: Board, rng: Random) -> int:
        return playout.play_out(board, rng)

    def _solve(self, board: Board, effort: int, budget: Budget) -> list[str] | None:
        return solver.solve(board, self.looks * effort, budget)

    def _prove(self, board: Board, budget: Budget) -> list[str] | None:
        return solver.prove(board, budget)

    def _tap(self, view: View, pile: str) -> list[str]:
        return gestures.tap(view, pile)

    def _tap_card(self, view: View, pile: str, index: int) -> list[str]:
        return gestures.tap_card(view, pile, index)

    def _plan(self, view: View, level: str, rng: Random) -> list[str]:
        return players.plan(view, level, rng)


class Spider1(Spider):
    board_type = rules.Spider1Board
    id = board_type.game
    name = "Spider, 1 suit"
    variant = "1 suit"
    suits = "S"
    looks = 64


class Spider2(Spider):
    board_type = rules.Spider2Board
    id = board_type.game
    name = "Spider, 2 suits"
    variant = "2 suits"
    lesson = (
        "Build on a card's own suit whenever you can. Mix suits only to turn up a card "
        "or to empty a pile, which lets you sort the others."
    )
    suits = "HS"
    looks = 400
