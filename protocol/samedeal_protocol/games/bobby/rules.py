"""The rules of Bobby."""

from ..board import Board, ends
from ..deck import DECK, RANK, RANKS

FOUNDATIONS = ("f1", "f2")
OTHER = {"f1": "f2", "f2": "f1"}
REDEALS = 2

#: The cards one rank away from each card.
NEIGHBOURS = {
    card: frozenset(other for other in DECK if (RANK[card] - RANK[other]) % 13 in (1, 12))
    for card in DECK
}
_ANY_CARD = frozenset(DECK)


def deal(deck: list[str]) -> "BobbyBoard":
    return BobbyBoard({"w": [], "f1": deck[:1], "f2": []}, deck[:0:-1], redeals=REDEALS)


class BobbyBoard(Board):
    __slots__ = ()

    game = "bobby"

    @property
    def won(self) -> bool:
        return not self._stock and not self.piles["w"]

    def _find_legal(self) -> list[str]:
        piles = self.piles
        waste, f1, f2 = piles["w"], piles["f1"], piles["f2"]
        if self._stock:
            legal = ["draw"]
        elif waste:
            legal = ["redeal"] if self.redeals else []
        else:
            return []
        f1_takes = NEIGHBOURS[f1[-1]] if f1 else _ANY_CARD
        f2_takes = NEIGHBOURS[f2[-1]] if f2 else _ANY_CARD
        if waste:
            if waste[-1] in f1_takes:
                legal.append("w-f1")
            if waste[-1] in f2_takes:
                legal.append("w-f2")
        if f1 and f1[-1] in f2_takes:
            legal.append("f1-f2")
        if f2 and f2[-1] in f1_takes:
            legal.append("f2-f1")
        return legal

    def _apply(self, move: str) -> tuple[str, ...]:
        piles = self.piles
        if move == "draw":
            piles["w"].append(self._stock.pop())
            return ("w",)
        if move == "redeal":
            return self._redeal()
        source, target = changed = ends(move)
        piles[target].append(piles[source].pop())
        if source == "w":
            self.score = max(self.score, len(piles["f1"]) + len(piles["f2"]))
        return changed

    def _why_not(self, source: str, target: str) -> str:
        if target == "w":
            return "only a draw adds to the waste"
        rank = RANK[self.piles[target][-1]]
        return f"{target} takes a card one rank away, {RANKS[rank - 1]} or {RANKS[(rank + 1) % 13]}"

    def _why_no_redeal(self) -> str:
        return "the stock still has cards" if self.redeals else "both redeals are used"
