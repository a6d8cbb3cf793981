"""What the boards of all games share: checking a move, refusing it, and showing the table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache
from typing import ClassVar, Self

from .view import View

_LONGEST_QUOTE = 40


class MoveError(ValueError):
    """A move was refused, and the board is as it was."""


class MalformedMove(MoveError):
    """The text is not a move of this game in any position."""


class IllegalMove(MoveError):
    """The rules don't allow the move in this position."""


def quoted(text: object) -> str:
    """Someone else's text, made short and printable for an error message."""
    shown = repr(text)
    return shown if len(shown) <= _LONGEST_QUOTE else shown[:_LONGEST_QUOTE] + "…"


class Board(ABC):
    """One position of a deal. Read its fields freely, and change it only by `play`."""

    __slots__ = ("_legal", "_stock", "base", "piles", "redeals", "score")

    game: ClassVar[str]

    def __init__(
        self,
        piles: dict[str, list[str]],
        stock: list[str],
        *,
        redeals: int = 0,
        base: str | None = None,
        score: int = 1,
    ) -> None:
        """Set up a position. `stock` is listed like a pile: its last card is drawn first."""
        self.piles = piles
        self._stock = stock
        self.redeals = redeals
        self.base = base
        self.score = score
        self._set_up()

    def _set_up(self) -> None:
        """Work out what follows from the position. A game with state of its own extends this."""
        self._legal = self._find_legal()

    @property
    def stock(self) -> int:
        """How many cards are left to draw."""
        return len(self._stock)

    @property
    @abstractmethod
    def won(self) -> bool:
        """Whether every card is on the foundations."""

    def legal(self) -> list[str]:
        """Every move that `play` would accept."""
        return self._legal.copy()

    def play(self, move: str) -> tuple[str, ...]:
        """Make a move and name the piles that changed, or raise a `MoveError` that says why not."""
        if move not in self._legal:
            raise self._refusal(move)
        changed = self._apply(move)
        self._legal = self._find_legal()
        return changed

    def view(self) -> View:
        """What the player sees, sharing nothing with the board."""
        return View(
            self.game,
            self._copy_piles(),
            len(self._stock),
            self.redeals,
            self.base,
            self.score,
            self.legal(),
        )

    def copy(self) -> Self:
        """The same position, to be played on separately."""
        return type(self)(
            self._copy_piles(),
            self._stock.copy(),
            redeals=self.redeals,
            base=self.base,
            score=self.score,
        )

    def __repr__(self) -> str:
        tops = " ".join(f"{pile}={cards[-1]}" for pile, cards in self.piles.items() if cards)
        return f"<Board {self.game} score={self.score} stock={self.stock} {tops}>"

    @abstractmethod
    def _find_legal(self) -> list[str]:
        """The legal moves, none once won. This alone decides what the rules allow."""

    @abstractmethod
    def _apply(self, move: str) -> tuple[str, ...]:
        """Make a legal move, keep `score`, and name the piles that changed."""

    @abstractmethod
    def _why_not(self, source: str, target: str) -> str:
        """Why the top of `source`, which has one, may not go to another pile, `target`."""

    @abstractmethod
    def _why_no_redeal(self) -> str:
        """Why `redeal` is not among the legal moves."""

    def _after(self, moves: Iterable[str]) -> Self:
        """A copy, advanced without checks through moves that were accepted before."""
        board = self.copy()
        for move in moves:
            board._apply(move)
        board._legal = board._find_legal()
        return board

    def _copy_piles(self) -> dict[str, list[str]]:
        return {pile: cards.copy() for pile, cards in self.piles.items()}

    def _refusal(self, move: object) -> MoveError:
        if not isinstance(move, str) or (move not in ("draw", "redeal") and move.count("-") != 1):
            return MalformedMove(
                f"{quoted(move)} is not a move: write draw, redeal or SOURCE-TARGET, as in w-f1."
            )
        named = move.split("-") if "-" in move else []
        for pile in named:
            if pile not in self.piles:
                return MalformedMove(
                    f"{quoted(move)} is not a move: there is no pile {quoted(pile)}. "
                    f"The piles are {', '.join(self.piles)}."
                )
        if self.won:
            return IllegalMove("The game is won: there is nothing left to move.")
        if move == "draw":
            return IllegalMove("Can't draw: the stock is empty.")
        if move == "redeal":
            return IllegalMove(f"Can't redeal: {self._why_no_redeal()}.")
        source, target = named
        if not self.piles[source]:
            return IllegalMove(f"Can't move from {source}: it is empty.")
        card = self.piles[source][-1]
        if source == target:
            return IllegalMove(f"{card} is already on {target}.")
        under = self.piles[target][-1] if self.piles[target] else target
        return IllegalMove(f"{card} can't go on {under}: {self._why_not(source, target)}.")


@cache
def ends(move: str) -> tuple[str, str]:
    """The source and target of a legal card move. Only legal moves, or the cache has no bound."""
    source, target = move.split("-")
    return source, target
