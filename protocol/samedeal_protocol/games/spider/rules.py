"""The rules of Spider."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Self

from ..board import Board
from ..deck import DECK, RANK, RANKS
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


class SpiderBoard(Board):
    """The board, with each pile's run and points, since a move changes only two of the ten."""

    __slots__ = ("_points", "_runs")

    moves_several = True

    @classmethod
    def deal(cls, deck: list[str]) -> Self:
        sizes = {pile: 6 if index < 4 else 5 for index, pile in enumerate(TABLEAU)}
        face_up, face_down, stock = deal_tableau(deck, sizes)
        piles = {**face_up, **{pile: [] for pile in FOUNDATIONS}}
        return cls(piles, stock, score=0, face_down=face_down)

    def _set_up(self) -> None:
        self._runs: dict[str, int] = {}
        self._points: dict[str, int] = {}
        self._index(tuple(self.piles))
        super()._set_up()

    @property
    def won(self) -> bool:
        return bool(self.piles[FOUNDATIONS[-1]])

    def _index(self, changed: tuple[str, ...]) -> None:
        for pile in changed:
            cards = self.piles[pile]
            if pile[0] == "f":
                self._points[pile] = len(cards)
            else:
                self._runs[pile] = run_length(cards)
                self._points[pile] = sum([ABOVE[card] == under for under, card in pairwise(cards)])

    def _find_legal(self) -> list[str]:
        piles = self.piles
        spaces = []
        # The piles that take each rank, by that rank.
        takers: dict[int, list[str]] = {}
        for pile in TABLEAU:
            if cards := piles[pile]:
                takers.setdefault(RANK[cards[-1]] - 1, []).append(pile)
            else:
                spaces.append(pile)
        legal = ["draw"] if self._stock and (not spaces or self._too_few_to_fill()) else []
        for source, run in self._runs.items():
            rank = RANK[piles[source][-1]] if run else 0
            for count in range(1, run + 1):
                for target in takers.get(rank + count - 1, ()):
                    legal.append(written(source, target, count))
                for target in spaces:
                    legal.append(written(source, target, count))
        return legal

    def _too_few_to_fill(self) -> bool:
        cards = sum(len(self.piles[pile]) + len(self._face_down[pile]) for pile in TABLEAU)
        return cards < len(TABLEAU)

    def _apply(self, move: str) -> tuple[str, ...]:
        piles = self.piles
        changed: tuple[str, ...]
        if move == "draw":
            changed = grown = TABLEAU
            for pile in TABLEAU:
                piles[pile].append(self._stock.pop())
        else:
            carried = parsed(move)
            self._carry(carried)
            changed, grown = (carried.source, carried.target), (carried.target,)
        for pile in grown:
            if piles[pile][-1][0] == "A" and run_length(piles[pile]) == FULL:
                home = next(home for home in FOUNDATIONS if not piles[home])
                self._carry(CardMove(pile, home, FULL))
                changed += (home,)
        self._index(changed)
        self.score = max(self.score, sum(self._points.values()))
        return changed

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
