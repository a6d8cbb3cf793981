"""The rules of Klondike."""

from typing import ClassVar, Self

from ..board import NO_LIMIT, Board
from ..deck import DECK, RANK, RANKS, RED, SUITS
from ..moves import CardMove, parsed, written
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


class KlondikeBoard(Board):
    __slots__ = ()

    game = "klondike"
    moves_several = True
    draws: ClassVar[int] = 1

    @classmethod
    def deal(cls, deck: list[str]) -> Self:
        sizes = {pile: size for size, pile in enumerate(TABLEAU, 1)}
        face_up, face_down, stock = deal_tableau(deck, sizes)
        piles = {"w": [], **face_up, **{pile: [] for pile in FOUNDATIONS}}
        return cls(piles, stock, redeals=NO_LIMIT, score=0, face_down=face_down)

    @property
    def won(self) -> bool:
        return self.score == len(DECK)

    def _find_legal(self) -> list[str]:
        if self.won:
            return []
        piles = self.piles
        legal = ["draw"] if self._stock else ["redeal"] if piles["w"] else []
        takers: dict[str, list[str]] = {}
        for pile in TABLEAU:
            for card in TAKES[cards[-1] if (cards := piles[pile]) else None]:
                takers.setdefault(card, []).append(pile)
        for source, cards in piles.items():
            if not cards:
                continue
            top = cards[-1]
            if len(piles[HOME[top]]) == RANK[top]:
                legal.append(written(source, HOME[top]))
            for card in cards if source[0] == "t" else (top,):
                if card in takers:
                    count = len(cards) - cards.index(card)
                    legal += [written(source, target, count) for target in takers[card]]
        return legal

    def _apply(self, move: str) -> tuple[str, ...]:
        if move == "draw":
            self.piles["w"] += reversed(self._stock[-self.draws :])
            del self._stock[-self.draws :]
            return ("w",)
        if move == "redeal":
            return self._redeal()
        carried = parsed(move)
        self._carry(carried)
        if carried.target[0] == "f":
            self.score = max(self.score, sum(len(self.piles[pile]) for pile in FOUNDATIONS))
        return (carried.source, carried.target)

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
