"""What a player sees."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

#: The stock's name in a layout or a gesture. It is not among the piles, which are face up.
STOCK = "stock"


@dataclass(frozen=True, slots=True)
class View:
    """A position as its player sees it: the piles from bottom to top, and the stock's size."""

    game: str
    piles: Mapping[str, Sequence[str]]
    stock: int
    redeals: int
    base: str | None
    score: int
    legal: Sequence[str]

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
                *(f"{pile:>5}: {' '.join(cards) or '--'}" for pile, cards in self.piles.items()),
                f"legal: {' '.join(self.legal) or 'none'}",
            ]
        )


#: Picks one of `view.legal`, or None to stop.
Strategy = Callable[[View], str | None]
