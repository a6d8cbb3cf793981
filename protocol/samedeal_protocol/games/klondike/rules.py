"""The rules of Klondike."""

from typing import ClassVar, Self

from ..board import NO_LIMIT, Board
from ..deck import DECK, RANK, RANKS, RED, SUITS
from ..move_index import MoveIndex
from ..moves import CardMove, parsed
from ..tableau import deal_tableau

TABLEAU = tuple(f"t{number}" for number in range(1, 8))
FOUNDATIONS = ("f1", "f2", "f3", "f4")
#: Each card's foundation.
HOME = {card: FOUNDATIONS[SUITS.index(card[1])] for card in DECK}
#: The cards that may lie on each card in the tableau, and on None, an empty pile.
TAKES: dict[str | None, tuple[str, ...]] = {
    top: tuple(card for card in DECK if RANK[card] == RANK[top] - 1 and RED[card] != RED[top])
    for top in DECK
} | {None: tuple(card for card in DECK if card[0] == "K")}

_SUIT_NAMES = dict(zip(FOUNDATIONS, ("clubs", "diamonds", "hearts", "spades"), strict=True))

# For the index, a card is of one sort to the tableau, by rank and colour, and of another to the
# foundations, by rank and suit.
_SORT = {card: RANK[card] + 13 * RED[card] for card in DECK}
_FIRST_HOME_SORT = {pile: 13 * (2 + index) for index, pile in enumerate(FOUNDATIONS)}
_SORTS = 13 * 6
_TO_TABLEAU = {card: 1 << _SORT[card] for card in DECK}
_TO_HOME = {card: 1 << _FIRST_HOME_SORT[HOME[card]] + RANK[card] for card in DECK}
_SORTS_TAKEN = {top: tuple({_SORT[card] for card in cards}) for top, cards in TAKES.items()}


class KlondikeBoard(Board):
    __slots__ = ("_index",)

    game = "klondike"
    moves_several = True
    draws: ClassVar[int] = 1

    @classmethod
    def deal(cls, deck: list[str]) -> Self:
        sizes = {pile: size for size, pile in enumerate(TABLEAU, 1)}
        face_up, face_down, stock = deal_tableau(deck, sizes)
        piles = {"w": [], **face_up, **{pile: [] for pile in FOUNDATIONS}}
        return cls(piles, stock, redeals=NO_LIMIT, score=0, face_down=face_down)

    def _set_up(self) -> None:
        self._index = MoveIndex(_SORTS)
        for pile in self.piles:
            self._update(pile)
        super()._set_up()

    def _update(self, pile: str) -> None:
        cards, index = self.piles[pile], self._index
        top = cards[-1] if cards else None
        if top is None:
            index.offer(pile, 0, 0)
        else:
            run = sum(map(_TO_TABLEAU.__getitem__, cards)) if pile[0] == "t" else _TO_TABLEAU[top]
            index.offer(pile, run | _TO_HOME[top], RANK[top])
        if pile[0] == "t":
            index.take(pile, _SORTS_TAKEN[top])
        elif pile[0] == "f":
            index.take(pile, (_FIRST_HOME_SORT[pile] + len(cards),) if len(cards) < 13 else ())

    @property
    def won(self) -> bool:
        return self.score == len(DECK)

    def _find_legal(self) -> list[str]:
        if self.won:
            return []
        legal = ["draw"] if self._stock else ["redeal"] if self.piles["w"] else []
        self._index.add_moves(legal)
        return legal

    def _apply(self, move: str) -> tuple[str, ...]:
        changed: tuple[str, ...] = ("w",)
        if move == "draw":
            self.piles["w"] += reversed(self._stock[-self.draws :])
            del self._stock[-self.draws :]
        elif move == "redeal":
            self._redeal()
        else:
            carried = parsed(move)
            self._carry(carried)
            changed = (carried.source, carried.target)
            if carried.target[0] == "f":
                self.score = max(self.score, sum([len(self.piles[pile]) for pile in FOUNDATIONS]))
        for pile in changed:
            self._update(pile)
        return changed

    def _why_not(self, source: str, target: str) -> str:
        cards = self.piles[target]
        if target == "w":
            return "only a draw adds to the waste"
        if target in FOUNDATIONS:
            if len(cards) == len(RANKS):
                return f"{target} is complete"
            return f"{target} takes the {RANKS[len(cards)]} of {_SUIT_NAMES[target]}"
        if not cards:
            return "an empty pile takes only a King"
        if not TAKES[cards[-1]]:
            return "nothing goes on an Ace"
        colour = "black" if RED[cards[-1]] else "red"
        return f"{target} takes a {colour} {RANKS[RANK[cards[-1]] - 1]}"

    def _why_not_several(self, move: CardMove) -> str:
        if move.source in TABLEAU and move.target in TABLEAU:
            return self._why_not(move.source, move.target)
        return "cards move together only from one tableau pile to another"

    def _why_no_redeal(self) -> str:
        return "the stock still has cards" if self._stock else "the waste is empty"


class Klondike3Board(KlondikeBoard):
    __slots__ = ()

    game = "klondike_3"
    draws = 3
