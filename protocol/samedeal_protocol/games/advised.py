"""A game that finds a hint and its reason together, and so has no use for `_explain`."""

from abc import abstractmethod

from .game import Game
from .view import Advice, View


class AdvisedGame(Game):
    @abstractmethod
    def advise(self, view: View) -> Advice | None:
        """The moves of a good gesture and the reason for it, or None if nothing helps."""

    def hint(self, view: View) -> str | None:
        advice = self.advise(view)
        return advice.moves[0] if advice else None
