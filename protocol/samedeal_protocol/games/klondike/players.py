"""House players and hints for Klondike. They know only the cards that they have been shown."""

from collections.abc import Sequence
from random import Random

from ..deck import card_name
from ..view import Advice, View
from . import ideas, solver
from .position import UNSEEN, Position, position_of, reach

IDEAS = {
    "easy": (ideas.send_home, ideas.build, ideas.turn_up),
    "medium": ideas.ALL[:-1],
    "hard": (ideas.turn_up, ideas.send_home_safely),
}
# How often a player passes over the waste's top, and how often it stops instead of redealing.
OVERLOOKED = {"easy": 0.25, "medium": 0.1}
GIVES_UP = {"easy": 0.15, "medium": 0.05}
# How many positions the hard player looks at to turn up a card.
HARD_LOOKS = 150


def advise(view: View, draws: int) -> Advice | None:
    return _first(ideas.ALL, view, view.top("w")) or _turn(ideas.ALL, view, draws)


def plan(view: View, level: str, rng: Random, draws: int) -> list[str]:
    """The next move of the easy or the medium player."""
    overlooks = view.stock and rng.random() < OVERLOOKED[level]
    advice = _first(IDEAS[level], view, None if overlooks else view.top("w"))
    if not advice and (view.stock or rng.random() >= GIVES_UP[level]):
        advice = _turn(IDEAS[level], view, draws)
    return advice.moves if advice else []


class HardPlan:
    """Goes through the stock once, remembers it, and then plans how to turn up each card."""

    def __init__(self, draws: int) -> None:
        self._draws = draws
        self._talon: Sequence[str] = ()
        self._failed_at: int | None = None

    def __call__(self, view: View) -> list[str]:
        if not view.stock:
            self._talon = view.piles["w"]
        if len(self._talon) < view.stock:
            advice = _first(IDEAS["hard"], view, view.top("w"))
            return advice.moves if advice else ["draw"]
        hidden = sum(view.hidden.values())
        if hidden != self._failed_at and (moves := self._search(view, hidden)):
            return moves
        self._failed_at = hidden
        advice = advise(view, self._draws)
        return advice.moves if advice else []

    def _search(self, view: View, hidden: int) -> list[str] | None:
        face_down = {pile: [UNSEEN] * count for pile, count in view.hidden.items()}
        # Cards leave only the waste, so the stock is still the end of what was seen.
        start = position_of(view, face_down, self._talon[len(self._talon) - view.stock :])
        if not hidden:
            return solver.search(start, self._draws, solver.distance_to_win, solver.LOOKS)

        def distance(position: Position) -> int:
            return solver.FACE_DOWN_COST if sum(position.hidden) == hidden else 0

        return solver.search(start, self._draws, distance, HARD_LOOKS)


def _first(tried: Sequence[ideas.Idea], view: View, card: str | None) -> Advice | None:
    return next(filter(None, (idea(view, card) for idea in tried)), None) if view.legal else None


def _turn(tried: Sequence[ideas.Idea], view: View, draws: int) -> Advice | None:
    """Draw, or redeal if another pass would bring up a card that can be played."""
    if view.stock:
        return Advice(["draw"], "Nothing on the table gains anything now, so draw.")
    waste = view.piles["w"]
    for place in reach(len(waste), 0, draws):
        if _first(tried, view, waste[place]):
            why = f"Go through the stock again: {card_name(waste[place])} can be played."
            return Advice(["redeal"], why)
    return None
