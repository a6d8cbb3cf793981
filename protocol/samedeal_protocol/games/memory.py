"""What a player has seen of a run, and boards that agree with it, for a search to play on."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Self

from .board import Board
from .registry import get_game
from .run import UNDO, Run
from .view import STOCK, View

#: Where a card lies out of sight: under a pile or in `STOCK`, and how many cards are below it.
_Place = tuple[str, int]


class Memory:
    """The cards that one run has shown its player, including those that are out of sight again.

    It is given only views, so nothing got from it depends on a card that was never face up.
    """

    def __init__(self) -> None:
        self._view: View | None = None
        # In a game with redeals, the stock's cards in the order that they came to the waste.
        self._order: list[str] | None = None
        # Where each other card was turned up from. Only an undo puts one back there.
        self._turned_up: dict[_Place, str] = {}

    @classmethod
    def of(cls, run: Run) -> Self:
        """What the player of this run has seen."""
        memory, again = cls(), Run(run.game, run.seed)
        memory.see(again.view())
        for move in run.moves:
            if move == UNDO:
                again.undo()
            else:
                again.play(move)
            memory.see(again.view())
        return memory

    def see(self, view: View) -> None:
        """Take in the run's latest position. What a skipped position showed stays unknown."""
        before, self._view = self._view or view, view
        if view.redeals or self._order is not None:
            self._order = _order_with(view, self._order or [])
        else:
            self._turned_up.update(_from_the_stock(before, view))
        for pile, count in view.hidden.items():
            if count < before.hidden[pile] and view.piles[pile]:
                self._turned_up[pile, count] = view.piles[pile][0]

    @property
    def unseen(self) -> int:
        """How many cards a guess has to place at random."""
        return len(self._out_of_sight()[1])

    @property
    def stock(self) -> list[str] | None:
        """The stock, with the next card to be drawn last, or None until all of it is known."""
        known, _ = self._out_of_sight()
        places = [(STOCK, below) for below in range(self._latest().stock)]
        return [known[place] for place in places] if known.keys() >= set(places) else None

    def guess(self, rng: random.Random | None = None) -> Board:
        """The latest position, with each card seen in its place and the others shuffled.

        The same views and the same state of `rng`, or else of `random`, give the same board.
        """
        view = self._latest()
        known, unseen = self._out_of_sight()
        (rng or random).shuffle(unseen)
        filled = {
            pile: tuple(known.get((pile, below)) or unseen.pop() for below in range(count))
            for pile, count in _counts(view).items()
        }
        board_type, _ = _kit(view.game)
        return board_type.showing(view, filled.pop(STOCK), filled)

    def _latest(self) -> View:
        if self._view is None:
            raise ValueError("This memory is empty: give `see` a view first.")
        return self._view

    def _out_of_sight(self) -> tuple[dict[_Place, str], list[str]]:
        """The cards that aren't face up: those whose place is known, and the rest."""
        view = self._latest()
        _, pack = _kit(view.game)
        left, counts = pack - _face_up(view), _counts(view)
        to_come = [card for card in self._order or () if left[card]]
        in_stock = {(STOCK, view.stock - turn): card for turn, card in enumerate(to_come, 1)}
        known = {}
        for (pile, below), card in (self._turned_up | in_stock).items():
            if 0 <= below < counts[pile] and left[card]:
                known[pile, below] = card
                left[card] -= 1
        return known, list(left.elements())


@cache
def _kit(game_id: str) -> tuple[type[Board], Counter[str]]:
    """A game's kind of board, and its cards."""
    game = get_game(game_id)
    return type(game.deal("")), Counter(sorted(game.deck("")))


def _counts(view: View) -> dict[str, int]:
    return {STOCK: view.stock, **dict(sorted(view.hidden.items()))}


def _face_up(view: View) -> Counter[str]:
    return Counter(chain.from_iterable(view.piles.values()))


def _order_with(view: View, order: list[str]) -> list[str]:
    """`order`, with the waste's new cards. Neither a draw nor a redeal changes that order."""
    waste = list(view.piles.get("w", ()))
    played = {card for pile, cards in view.piles.items() if pile != "w" for card in cards}
    expected = [card for card in order if card not in played]
    if waste[: len(expected)] != expected[: len(waste)]:
        # Only an undo through skipped positions gets here.
        return waste
    return order + waste[len(expected) :]


def _from_the_stock(before: View, after: View) -> Iterator[tuple[_Place, str]]:
    """The cards that one move took from a stock that has no redeal."""
    drawn = before.stock - after.stock
    if drawn == 1:
        for card in _face_up(after) - _face_up(before):
            yield (STOCK, after.stock), card
    elif drawn == len(after.hidden):
        # A card went to each pile. A pile that didn't grow was given the Ace that ended its run.
        tableau = sorted(after.hidden, key=lambda pile: (len(pile), pile))
        for turn, pile in enumerate(tableau, 1):
            was, now = before.piles[pile], after.piles[pile]
            if now or was:
                card = now[-1] if len(now) > len(was) else "A" + was[-1][1]
                yield (STOCK, before.stock - turn), card
