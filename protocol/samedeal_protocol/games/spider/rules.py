"""The rules of Spider."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Self

from ..board import Board
from ..deck import DECK, RANK, RANKS
from ..move_index import MoveIndex
from ..moves import CardMove, parsed, written
from ..tableau import deal_tableau

TABLEAU = tuple(f"t{number}" for number in range(1, 11))
FOUNDATIONS = tuple(f"f{number}" for number in range(1, 9))
FULL = 13

#: The card of the same suit one rank higher. A King has none.
ABOVE = {card: None if card[0] == "K" else RANKS[RANK[card] + 1] + card[1] for card in DECK}


def run_length(cards: Sequence[str]) -> int:
    """How many cards at the top of a pile descend in one suit."""
    length, size = 1, len(cards)
    while length < size and cards[-length - 1] == ABOVE[cards[-length]]:
        length += 1
    return length if size else 0


@lru_cache(maxsize=4096)
def _to_spaces(source: str, run: int, spaces: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(written(source, space, count + 1) for count in range(run) for space in spaces)


class SpiderBoard(Board):
    """The board, with its points and the length of the run at the top of each pile."""

    __slots__ = ("_index", "_points", "_runs", "_spaces")

    moves_several = True

    @classmethod
    def deal(cls, deck: list[str]) -> Self:
        sizes = {pile: 6 if index < 4 else 5 for index, pile in enumerate(TABLEAU)}
        face_up, face_down, stock = deal_tableau(deck, sizes)
        piles = {**face_up, **{pile: [] for pile in FOUNDATIONS}}
        return cls(piles, stock, score=0, face_down=face_down)

    def _set_up(self) -> None:
        piles = self.piles
        self._points = sum(len(piles[pile]) for pile in FOUNDATIONS) + sum(
            ABOVE[card] == under for pile in TABLEAU for under, card in pairwise(piles[pile])
        )
        self._index = MoveIndex(len(RANKS))
        self._runs = dict.fromkeys(TABLEAU, 0)
        self._spaces: tuple[str, ...] = TABLEAU
        for pile in TABLEAU:
            self._update(pile, run_length(piles[pile]))
        super()._set_up()

    @property
    def won(self) -> bool:
        return bool(self.piles[FOUNDATIONS[-1]])

    def _update(self, pile: str, run: int) -> None:
        was, self._runs[pile] = self._runs[pile], run
        if not (was and run):
            self._spaces = tuple([space for space, length in self._runs.items() if not length])
        rank = RANK[self.piles[pile][-1]] if run else 0
        self._index.offer(pile, (1 << run) - 1 << rank, rank)
        self._index.take(pile, (rank - 1,) if rank else ())

    def _find_legal(self) -> list[str]:
        spaces = self._spaces
        legal = ["draw"] if self._stock and (not spaces or self._too_few_to_fill()) else []
        self._index.add_moves(legal)
        if spaces:
            for source, run in self._runs.items():
                legal += _to_spaces(source, run, spaces)
        return legal

    def _too_few_to_fill(self) -> bool:
        cards = sum(len(self.piles[pile]) + len(self._face_down[pile]) for pile in TABLEAU)
        return cards < len(TABLEAU)

    def _apply(self, move: str) -> tuple[str, ...]:
        changed: tuple[str, ...]
        if move == "draw":
            changed = TABLEAU
            for pile in TABLEAU:
                self.piles[pile].append(self._stock.pop())
                changed += self._grown(pile, 1)
        else:
            carried = parsed(move)
            source, left = carried.source, self._runs[carried.source] - carried.count
            self._carry(carried)
            self._points -= left > 0
            self._update(source, left or run_length(self.piles[source]))
            changed = (source, carried.target, *self._grown(carried.target, carried.count))
        if self._points > self.score:
            self.score = self._points
        return changed

    def _grown(self, pile: str, run: int) -> tuple[str, ...]:
        """Count a run just put on a pile. If it is now whole, send it home and name that pile."""
        cards = self.piles[pile]
        if len(cards) > run and cards[-run - 1] == ABOVE[cards[-run]]:
            self._points += 1
            run += self._runs[pile]
        if run < FULL:
            self._update(pile, run)
            return ()
        home = next(home for home in FOUNDATIONS if not self.piles[home])
        self._carry(CardMove(pile, home, FULL))
        # The other twelve cards have scored already.
        self._points += 1
        self._update(pile, run_length(cards))
        return (home,)

    def _why_not(self, source: str, target: str) -> str:
        if source in FOUNDATIONS:
            return "a finished run never comes back"
        if target in FOUNDATIONS:
            return "a run goes to a foundation by itself, once it is whole from King to Ace"
        rank = RANK[self.piles[target][-1]]
        return (
            f"{target} takes a card of rank {RANKS[rank - 1]}" if rank else "nothing goes on an Ace"
        )

    def _why_not_several(self, move: CardMove) -> str:
        if move.count > self._runs.get(move.source, FULL):
            return "cards move together only as a descending run of one suit"
        return self._why_not(move.source, move.target)

    def _why_no_draw(self) -> str:
        return "every pile needs a card first" if self._stock else "the stock is empty"

    def _why_no_redeal(self) -> str:
        return "this game has one pass through the stock"


class Spider1Board(SpiderBoard):
    __slots__ = ()

    game = "spider_1"


class Spider2Board(SpiderBoard):
    __slots__ = ()

    game = "spider_2"
