"""The rules of Blondes and Brunettes.

Suits never matter here, so the rules look at a card's *kind*: its rank and colour, 0 to 25.
"""

from functools import lru_cache

from ..board import Board, ends
from ..deck import DECK, RANK, RANKS, RED

TABLEAU = tuple(f"t{number}" for number in range(1, 10))
FOUNDATIONS = tuple(f"f{number}" for number in range(1, 9))
PILES = ("w", "r", *TABLEAU, *FOUNDATIONS)
RESERVE_SIZE = 10
FULL = 13

# Numbered so that kind + 1 is one rank up in the other colour, wrapping after 26.
KINDS = 26
KIND = {card: RANK[card] + 13 * ((RANK[card] + RED[card]) % 2) for card in DECK}

# A set of piles is a mask with a bit for each.
_BIT = {pile: 1 << index for index, pile in enumerate(PILES)}
_FOUNDATION_BITS = sum(_BIT[pile] for pile in FOUNDATIONS)
_NO_CARD = KINDS
_SPACE = KINDS + 1
_ONE_ABOVE = {card: ((KIND[card] + 1) % KINDS,) for card in DECK}
_ONE_BELOW = {card: ((KIND[card] - 1) % KINDS,) for card in DECK}
_OF_RANK: dict[str | None, tuple[int, ...]] = {
    name: (rank, rank + 13) for rank, name in enumerate(RANKS)
}


def lay_out(deck: list[str], reserve: int) -> tuple[dict[str, list[str]], list[str]]:
    """The piles, with the reserve and the tableau dealt, and the stock that is left."""
    piles: dict[str, list[str]] = {pile: [] for pile in PILES}
    piles["r"], stock = deck[:reserve], deck[reserve:][::-1]
    for pile in TABLEAU:
        piles[pile].append(stock.pop())
    return piles, stock


def deal(deck: list[str]) -> "BlondesBoard":
    piles, stock = lay_out(deck, RESERVE_SIZE)
    piles["f1"].append(stock.pop())
    return BlondesBoard(piles, stock, base=piles["f1"][0][0])


@lru_cache(maxsize=8192)
def _moves(source: str, targets: int) -> tuple[str, ...]:
    if source == "r":
        targets &= _FOUNDATION_BITS
    return tuple(f"{source}-{target}" for target in PILES if targets & _BIT[target])


class BlondesBoard(Board):
    """The board, with an index of which piles take which kind of card.

    A move changes two or three of the 19 piles, so keeping the index is much cheaper than
    comparing every pair of piles after each move.
    """

    __slots__ = ("_home", "_takers", "_takes", "_tops")

    game = "blondes_and_brunettes"

    def _set_up(self) -> None:
        self._home = sum(len(self.piles[pile]) for pile in FOUNDATIONS)
        self._tops = dict.fromkeys(PILES, _NO_CARD)
        self._takes: dict[str, tuple[int, ...]] = dict.fromkeys(PILES, ())
        self._takers = [0] * (_SPACE + 1)
        self._index(PILES)
        super()._set_up()

    @property
    def won(self) -> bool:
        return self._home == FULL * len(FOUNDATIONS)

    def _index(self, changed: tuple[str, ...]) -> None:
        takers = self._takers
        for pile in changed:
            cards = self.piles[pile]
            self._tops[pile] = KIND[cards[-1]] if cards else _NO_CARD
            takes: tuple[int, ...]
            if pile[0] == "t":
                takes = _ONE_BELOW[cards[-1]] if cards else (_SPACE,)
            elif pile[0] != "f":
                continue
            elif cards:
                takes = _ONE_ABOVE[cards[-1]] if len(cards) < FULL else ()
            else:
                takes = _OF_RANK[self.base]
            for kind in self._takes[pile] + takes:
                takers[kind] ^= _BIT[pile]
            self._takes[pile] = takes

    def _find_legal(self) -> list[str]:
        takers = self._takers
        legal = ["draw"] if self._stock else []
        for source, kind in self._tops.items():
            if takers[kind]:
                legal += _moves(source, takers[kind])
        if spaces := takers[_SPACE]:
            if self.won:
                return []
            for source in TABLEAU:
                if self.piles[source]:
                    legal += _moves(source, spaces)
        return legal

    def _apply(self, move: str) -> tuple[str, ...]:
        piles = self.piles
        if move == "draw":
            card = self._stock.pop()
            piles["w"].append(card)
            self._tops["w"] = KIND[card]
            return ("w",)
        changed: tuple[str, ...] = ends(move)
        source, target = changed
        cards = piles[source]
        piles[target].append(cards.pop())
        if source[0] == "f":
            self._home -= 1
        elif not cards and source[0] == "t":
            changed = self._refill(source, target)
        if target[0] == "f":
            self._home += 1
            if self._home > self.score:
                self.score = self._home
        self._index(changed)
        return changed

    def _refill(self, source: str, target: str) -> tuple[str, ...]:
        """Fill the space left by a move, and name all the piles that the move changed."""
        piles = self.piles
        if self._stock:
            piles[source].append(self._stock.pop())
        elif piles["w"]:
            piles[source].append(piles["w"].pop())
            return (source, target, "w")
        return (source, target)

    def _why_not(self, source: str, target: str) -> str:
        cards = self.piles[target]
        if target == "w":
            return "only a draw adds to the waste"
        if target == "r":
            return "nothing enters the reserve"
        if source == "r" and target in TABLEAU:
            return "the reserve plays only to a foundation"
        if not cards:
            if target in TABLEAU:
                return "a space takes only the top of another tableau pile"
            return f"an empty foundation takes only the base rank, {self.base}"
        if not self._takes[target]:
            return f"{target} is complete"
        colour = "black" if RED[cards[-1]] else "red"
        return f"{target} takes a {colour} {RANKS[self._takes[target][0] % 13]}"

    def _why_no_redeal(self) -> str:
        return "this game has one pass through the stock"
