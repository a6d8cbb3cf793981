"""What a game offers to the rest of Samedeal, which never knows which game it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import ClassVar

from .board import Board, quoted
from .deck import DECK, shuffle
from .view import STOCK, Strategy, View

LEVELS = ("easy", "medium", "hard")


class Game(ABC):
    """A kind of solitaire. Its id, shuffle and rules never change once released."""

    id: ClassVar[str]
    name: ClassVar[str]
    cards: ClassVar[int]
    time_limit_s: ClassVar[int]
    #: Rows of pile names for a display, with `STOCK` where the stock lies.
    layout: ClassVar[tuple[tuple[str, ...], ...]]
    #: The rules, a sentence or two to a line.
    summary: ClassVar[str]

    def deck(self, seed: str) -> list[str]:
        """The cards of a deal, in the order that they are dealt."""
        return shuffle(self.id, seed, self.cards // len(DECK))

    @abstractmethod
    def deal(self, seed: str) -> Board:
        """The opening board."""

    @abstractmethod
    def solve(self, seed: str) -> list[str] | None:
        """A winning line found with the whole deck known, the same on every call.

        The search is bounded, so None means that it gave up, not that the deal can't be won.
        """

    def player(self, level: str, rng_seed: int | str = 0) -> Strategy:
        """A house player for one run. The same `rng_seed` gives the same play."""
        if level not in LEVELS:
            raise ValueError(
                f"There is no level {quoted(level)}. The levels are: {', '.join(LEVELS)}."
            )
        rng = Random(rng_seed)
        return _following(lambda view: self._plan(view, level, rng))

    @abstractmethod
    def hint(self, view: View) -> str | None:
        """A good move, or None if nothing helps. Following hints never goes round in a circle."""

    def obvious(self, view: View, source_pile: str) -> list[str]:
        """The moves that a tap on a pile, or on `STOCK`, should make: none if all are pointless."""
        if source_pile == STOCK:
            return [move for move in ("draw", "redeal") if move in view.legal]
        return self._tap(view, source_pile) if view.piles.get(source_pile) else []

    def slide(self, view: View, source_pile: str) -> list[str]:
        """The moves that shift a chain of cards off a pile in one gesture, in games with chains."""
        return []

    def spent(self, view: View) -> bool:
        """Whether the stock is used up and nothing in sight helps, so that it is time to stop."""
        return not view.stock and view.score < self.cards and self.hint(view) is None

    def __repr__(self) -> str:
        return f"<Game {self.id}>"

    @abstractmethod
    def _tap(self, view: View, pile: str) -> list[str]:
        """`obvious`, for a face-up pile that has cards."""

    @abstractmethod
    def _plan(self, view: View, level: str, rng: Random) -> Sequence[str]:
        """A house player's next few moves, or none to stop.

        A plan must gain something that can't be gained for ever, so that every run ends.
        """


def _following(plan: Callable[[View], Sequence[str]]) -> Strategy:
    pending: list[str] = []

    def strategy(view: View) -> str | None:
        # A move can be lost with a connection, leaving the plan a step ahead of the board.
        if not pending or pending[-1] not in view.legal:
            pending[:] = reversed(plan(view))
        return pending.pop() if pending else None

    return strategy
