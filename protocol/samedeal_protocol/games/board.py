"""What the boards of all games share: checking a move, refusing it, and showing the table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache
from typing import ClassVar, Self

from .moves import CardMove, card_move, parsed
from .view import STOCK, Strategy, View, Visible

NO_LIMIT = -1

_LONGEST_MOVE = 64
_LONGEST_QUOTE = 40
_NONE_FACE_DOWN: Mapping[str, tuple[str, ...]] = {}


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
    """One position of a deal. Read its fields freely, and change it only by `play`.

    Every public field may be shown to the player: `piles` holds face-up cards only.
    """

    __slots__ = (
        "_face_down",
        "_hidden",
        "_legal",
        "_stock",
        "_stock_seen",
        "base",
        "piles",
        "redeals",
        "score",
    )

    game: ClassVar[str]
    #: Whether a move may take several cards, as in `t1-t2:3`.
    moves_several: ClassVar[bool] = False

    def __init__(
        self,
        piles: dict[str, list[str]],
        stock: list[str],
        *,
        redeals: int = 0,
        base: str | None = None,
        score: int = 1,
        face_down: Mapping[str, tuple[str, ...]] = _NONE_FACE_DOWN,
    ) -> None:
        """Set up a position. `stock` is listed like a pile: its last card is drawn first."""
        self.piles = piles
        self._stock = stock
        self._stock_seen = False
        # Replaced and never changed, so that copies can share it.
        self._face_down = face_down
        self._hidden = sum(map(len, face_down.values()))
        self.redeals = redeals
        self.base = base
        self.score = score
        self._set_up()

    @classmethod
    def showing(
        cls,
        view: View,
        stock: Iterable[str] = (),
        face_down: Mapping[str, tuple[str, ...]] = _NONE_FACE_DOWN,
    ) -> Self:
        """The board behind a view, given whatever cards it has in the stock and face down."""
        return cls(
            {pile: list(cards) for pile, cards in view.piles.items()},
            list(stock),
            redeals=view.redeals,
            base=view.base,
            score=view.score,
            face_down={pile: face_down.get(pile, ()) for pile in view.hidden},
        )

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

    def visible(self, piles: Iterable[str] | None = None) -> Visible:
        """What may be shown of these piles, or of all. Views and frames are built from this."""
        cards, face_down = self.piles, self._face_down
        shown, hidden = {}, {}
        for pile in cards if piles is None else piles:
            shown[pile] = cards[pile].copy()
            if pile in face_down:
                hidden[pile] = len(face_down[pile])
        visible: Visible = {"piles": shown, "stock": len(self._stock), "redeals": self.redeals}
        if hidden:
            visible["hidden"] = hidden
        return visible

    def view(self) -> View:
        """What the player sees, sharing nothing with the board."""
        return View(
            self.game, base=self.base, score=self.score, legal=self.legal(), **self.visible()
        )

    def copy(self) -> Self:
        """The same position, to be played on separately."""
        board = type(self)(
            {pile: cards.copy() for pile, cards in self.piles.items()},
            self._stock.copy(),
            redeals=self.redeals,
            base=self.base,
            score=self.score,
            face_down=self._face_down,
        )
        board._stock_seen = self._stock_seen
        return board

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

    def _why_not_several(self, move: CardMove) -> str:
        """Why several face-up cards may not move together, where `moves_several` is set."""
        raise NotImplementedError

    def _why_no_draw(self) -> str:
        """Why `draw` is not among the legal moves."""
        return "the stock is empty"

    def _after(self, moves: Iterable[str]) -> Self:
        """A copy, advanced without checks through moves that were accepted before."""
        board = self.copy()
        for move in moves:
            board._apply(move)
        board._legal = board._find_legal()
        return board

    def _redeal(self) -> tuple[str, ...]:
        """Turn the waste over to be the stock."""
        self._stock = self.piles["w"][::-1]
        self._stock_seen = True
        self.piles["w"].clear()
        if self.redeals != NO_LIMIT:
            self.redeals -= 1
        return ("w",)

    def _carry(self, move: CardMove) -> None:
        """Move cards from pile to pile, and turn up a card that this uncovers."""
        cards = self.piles[move.source]
        self.piles[move.target] += cards[-move.count :]
        del cards[-move.count :]
        if not cards and (under := self._face_down.get(move.source)):
            cards.append(under[-1])
            self._face_down = {**self._face_down, move.source: under[:-1]}
            self._hidden -= 1

    def _unseen_in_all(self) -> int:
        return self._hidden if self._stock_seen else self._hidden + len(self._stock)

    def _unseen(self) -> dict[str, int]:
        """How many cards of the stock, and under each pile, have never been face up."""
        unseen = {pile: len(cards) for pile, cards in self._face_down.items()}
        unseen[STOCK] = 0 if self._stock_seen else len(self._stock)
        return unseen

    def _refusal(self, text: object) -> MoveError:
        move = card_move(text) if isinstance(text, str) and len(text) <= _LONGEST_MOVE else None
        if move and move.count > 1 and not self.moves_several:
            return MalformedMove(f"{quoted(text)} is not a move: in this game cards move singly.")
        if not move and text not in ("draw", "redeal"):
            several = ", or t1-t2:3 for three cards" if self.moves_several else ""
            return MalformedMove(
                f"{quoted(text)} is not a move: write draw, redeal or SOURCE-TARGET, "
                f"as in {'t1-t2' if several else 'w-f1'}{several}."
            )
        for pile in (move.source, move.target) if move else ():
            if pile not in self.piles:
                return MalformedMove(
                    f"{quoted(text)} is not a move: there is no pile {quoted(pile)}. "
                    f"The piles are {', '.join(self.piles)}."
                )
        if self.won:
            return IllegalMove("The game is won: there is nothing left to move.")
        if move:
            return IllegalMove(self._why_not_carried(move))
        why = self._why_no_draw() if text == "draw" else self._why_no_redeal()
        return IllegalMove(f"Can't {text}: {why}.")

    def _why_not_carried(self, move: CardMove) -> str:
        source, target = move.source, move.target
        cards = self.piles[source]
        if not cards:
            return f"Can't move from {source}: it is empty."
        if move.count > len(cards):
            return f"Can't move {move.count} cards from {source}: it has {len(cards)} face up."
        card = cards[-move.count]
        if source == target:
            return f"{card} is already on {target}."
        under = self.piles[target][-1] if self.piles[target] else target
        why = self._why_not(source, target) if move.count == 1 else self._why_not_several(move)
        return f"{card} can't go on {under}: {why}."


def win_by(board: Board, choose: Strategy) -> list[str]:
    """Play what `choose` picks until it picks nothing. The moves if they won, or else none."""
    moves = []
    while not board.won and (move := choose(board.view())):
        board.play(move)
        moves.append(move)
    return moves if board.won else []


@cache
def ends(move: str) -> tuple[str, str]:
    """The source and target of a legal card move. Only legal moves, or the cache has no bound."""
    found = parsed(move)
    return found.source, found.target
