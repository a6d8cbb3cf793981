"""What a game offers to the rest of Samedeal, which never knows which game it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import ClassVar, Literal

from .board import Board, quoted, win_by
from .deck import DECK, shuffle
from .moves import card_move
from .outlook import way_on
from .search import Budget, OutOfBudget, Verdict
from .view import STOCK, Advice, Strategy, View

LEVELS = ("easy", "medium", "hard")

#: Gives a house player's next few moves, or none to stop.
Plan = Callable[[View], Sequence[str]]
#: How a pile is shown and handled. A `chain` is a foundation whose cards slide to another.
PileKind = Literal["waste", "reserve", "tableau", "foundation", "chain"]
# `judge` gives a proof one part in this many of its budget, and widens its search by this factor.
_PROOF_SHARE = 3
_WIDENING = 4
_KIND_BY_LETTER: dict[str, PileKind] = {
    "w": "waste",
    "r": "reserve",
    "t": "tableau",
    "f": "foundation",
}


class Game(ABC):
    """A kind of solitaire. Its id, shuffle and rules never change once released."""

    id: ClassVar[str]
    name: ClassVar[str]
    cards: ClassVar[int]
    time_limit_s: ClassVar[int]
    #: Rows of pile names for a display, with `STOCK` where the stock lies.
    layout: ClassVar[tuple[tuple[str, ...], ...]]
    #: The rules, a sentence or two to a line.
    summary: ClassVar[str]
    #: The one idea that makes a better player.
    lesson: ClassVar[str] = ""
    #: What tells this game from the others of its family, if it has any.
    variant: ClassVar[str | None] = None
    #: How many cards a draw turns onto the waste, if there is one.
    draws: ClassVar[int] = 1
    #: How many times longer than in Bobby a person takes over a move. It paces the house.
    thinking: ClassVar[float] = 1

    @property
    def family(self) -> str:
        """The name under which this game and its close relatives are listed."""
        return self.name

    @property
    def kinds(self) -> Mapping[str, PileKind]:
        """The kind of each pile."""
        piles = (pile for row in self.layout for pile in row if pile != STOCK)
        return {pile: _KIND_BY_LETTER[pile[0]] for pile in piles}

    def deck(self, seed: str) -> list[str]:
        """The cards of a deal, in the order that they are dealt."""
        return shuffle(self.id, seed, self.cards // len(DECK))

    @abstractmethod
    def deal(self, seed: str) -> Board:
        """The opening board."""

    def solve(self, seed: str) -> list[str] | None:
        """`solve_from` the opening board."""
        return self.solve_from(self.deal(seed))

    def solve_from(self, board: Board) -> list[str] | None:
        """A winning line found with every card known, the same on every call.

        The search is bounded, so None means that it gave up, not that the board can't be won.
        """
        return [] if board.won else self._solve(board, 1, Budget())

    def judge(self, board: Board, positions: int = 20_000) -> Verdict:
        """Whether a board can be won with every card known, looking at so many positions at most.

        It tries `solve_from`'s search, then an exhaustive one, then ever wider forms of the first.
        """
        if board.won:
            return Verdict("won", [], 0)
        budget, effort, looked = Budget(positions), 1, 0
        with suppress(OutOfBudget):
            while True:
                before = budget.left
                if line := self._solve(board, effort, budget):
                    return Verdict("won", line, positions - budget.left)
                # A search that looks no further when it may has seen all that it ever will.
                ended, looked = before - budget.left <= looked, before - budget.left
                if effort == 1 or ended:
                    proof = self.prove(board, budget.left // (1 if ended else _PROOF_SHARE))
                    budget.left -= proof.positions
                    if proof.result != "unknown":
                        return proof._replace(positions=positions - budget.left)
                if ended:
                    break
                effort *= _WIDENING
        return Verdict("unknown", None, positions - budget.left)

    def prove(self, board: Board, positions: int) -> Verdict:
        """`judge` by the exhaustive search alone, which is slow to find a win."""
        budget = Budget(positions)
        try:
            line = [] if board.won else self._prove(board, budget)
        except OutOfBudget:
            return Verdict("unknown", None, positions - budget.left)
        return Verdict("lost" if line is None else "won", line, positions - budget.left)

    def play_out(self, board: Board, rng: Random) -> int:
        """The score that a quick player reaches from here, without reading unseen cards."""
        return self.cards if board.won else self._play_out(board, rng)

    def tidy(self, board: Board, line: list[str]) -> list[str]:
        """A winning line made easier to follow, in ways that are particular to the game."""
        return line

    def player(self, level: str, rng_seed: int | str = 0) -> Strategy:
        """A house player for one run. The same `rng_seed` gives the same play."""
        if level not in LEVELS:
            raise ValueError(
                f"There is no level {quoted(level)}. The levels are: {', '.join(LEVELS)}."
            )
        return _following(self._planner(level, Random(rng_seed)))

    @abstractmethod
    def hint(self, view: View) -> str | None:
        """A good move, or None if nothing helps. Following hints never goes round in a circle."""

    def advise(self, view: View) -> Advice | None:
        """The hint, with the rest of its gesture and the reason for it."""
        move = self.hint(view)
        return None if move is None else self._explain(view, move)

    def obvious(self, view: View, source_pile: str) -> list[str]:
        """The moves that a tap on a pile, or on `STOCK`, should make: none if all are pointless."""
        if source_pile == STOCK:
            return [move for move in ("draw", "redeal") if move in view.legal]
        return self._tap(view, source_pile) if view.piles.get(source_pile) else []

    def tap_card(self, view: View, pile: str, index: int) -> list[str]:
        """The moves that a tap on one card should make. `index` counts from the pile's bottom."""
        if not 0 <= index < len(view.piles.get(pile, ())):
            return []
        return self._tap_card(view, pile, index)

    def carry(self, view: View, pile: str, index: int | None, target: str) -> list[str]:
        """The moves that take a card and those above it to `target`, if the rules allow that.

        With no `index`, the most cards that may go there in one move.
        """
        moves = [
            move
            for move in map(card_move, view.legal)
            if move and (move.source, move.target) == (pile, target)
        ]
        if index is not None and moves:
            if self.kinds[pile] == "chain":
                return self.slide_to(view, pile, index)
            moves = [move for move in moves if move.count == len(view.piles[pile]) - index]
        return [str(max(moves, key=lambda move: move.count))] if moves else []

    def slide_to(self, view: View, pile: str, index: int) -> list[str]:
        """The moves that shift a chain across until the card at `index` has crossed too."""
        return []

    def slide(self, view: View, source_pile: str) -> list[str]:
        """For programs: shift a chain as far as the waste's top needs. People use `slide_to`."""
        return []

    def finish(self, view: View) -> list[str]:
        """When a win is certain and only tedium is left, the moves to make; otherwise none.

        They win, or else they turn up the last of the stock, and the next call's moves win.
        """
        return [] if view.stock or any(view.hidden.values()) else self._finish(view)

    def spent(self, view: View, stock: Sequence[str] | None = None) -> bool:
        """Whether the stock has no more to give and nothing in sight helps: it is time to stop.

        While the stock has cards, that can be so only if they are given, as by `Memory.stock`.
        """
        if view.stock and stock is None:
            return False
        # Any card will do face down, since turning one up ends the search.
        face_down = {pile: (DECK[0],) * count for pile, count in view.hidden.items()}
        return way_on(type(self.deal("")).showing(view, stock or (), face_down)) is None

    def __repr__(self) -> str:
        return f"<Game {self.id}>"

    def _solve(self, board: Board, effort: int, budget: Budget) -> list[str] | None:
        """`solve_from`, `effort` times as wide, for a board that isn't won and is left as it is."""
        return None

    def _prove(self, board: Board, budget: Budget) -> list[str] | None:
        """A winning line, or None if it is certain that there is none, or else `OutOfBudget`."""
        raise OutOfBudget

    def _play_out(self, board: Board, rng: Random) -> int:
        """`play_out`, for a board that isn't won. A game overrides this with something faster."""
        board, choose = board.copy(), self.player("medium", rng.getrandbits(32))
        win_by(board, choose)
        return board.score

    def _explain(self, view: View, move: str) -> Advice:
        """`advise`, given the hint."""
        return Advice([move], "This is the best move in sight.")

    def _finish(self, view: View) -> list[str]:
        """`finish`, for a view in which every card is face up."""
        return []

    def _tap_card(self, view: View, pile: str, index: int) -> list[str]:
        """`tap_card`, for a card that is there."""
        return self._tap(view, pile) if index == len(view.piles[pile]) - 1 else []

    def _planner(self, level: str, rng: Random) -> Plan:
        """What plans one run. A game overrides this for a player that remembers what it saw."""
        return lambda view: self._plan(view, level, rng)

    @abstractmethod
    def _tap(self, view: View, pile: str) -> list[str]:
        """`obvious`, for a face-up pile that has cards."""

    @abstractmethod
    def _plan(self, view: View, level: str, rng: Random) -> Sequence[str]:
        """A house player's next few moves, or none to stop.

        A plan must gain something that can't be gained for ever, so that every run ends.
        """


def _following(plan: Plan) -> Strategy:
    pending: list[str] = []

    def strategy(view: View) -> str | None:
        # A move can be lost with a connection, leaving the plan a step ahead of the board.
        if not pending or pending[-1] not in view.legal:
            pending[:] = reversed(plan(view))
        return pending.pop() if pending else None

    return strategy
