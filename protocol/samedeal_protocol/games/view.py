"""What a player sees."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, NotRequired, TypedDict

#: The stock's name in a layout or a gesture. It is not among the piles, which are face up.
STOCK = "stock"


class Visible(TypedDict):
    """The part of a board that may leave the server, under the names that frames give it."""

    piles: dict[str, list[str]]
    stock: int
    redeals: int
    hidden: NotRequired[dict[str, int]]


@dataclass(frozen=True, slots=True)
class View:
    """A position as its player sees it: face-up cards, bottom to top, and counts of the rest."""

    game: str
    piles: Mapping[str, Sequence[str]]
    stock: int
    #: -1 where there is no limit.
    redeals: int
    base: str | None
    score: int
    legal: Sequence[str]
    #: How many cards lie face down under each pile, in the games that deal any.
    hidden: Mapping[str, int] = field(default_factory=dict)

    def top(self, pile: str) -> str | None:
        """The top card of a pile, or None if it is empty."""
        cards = self.piles[pile]
        return cards[-1] if cards else None

    def __str__(self) -> str:
        base = f", base {self.base}" if self.base else ""
        return "\n".join(
            [
                f"{self.game}: score {self.score}, stock {self.stock}, "
                f"redeals {self.redeals}{base}",
                *(f"{pile:>5}: {self._written(pile)}" for pile in self.piles),
                f"legal: {' '.join(self.legal) or 'none'}",
            ]
        )

    def _written(self, pile: str) -> str:
        return " ".join(["##"] * self.hidden.get(pile, 0) + list(self.piles[pile])) or "--"


class Advice(NamedTuple):
    """A hint as one gesture's moves, and a sentence that tells a player why."""

    moves: list[str]
    why: str


#: Picks one of `view.legal`, or None to stop.
Strategy = Callable[[View], str | None]
