"""What the player's keys and clicks mean, and making them in order however fast they come."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from samedeal_protocol.games import STOCK, UNDO, Game, View

from ..errors import Refused
from ..race import Race
from .cards import card_name


@dataclass(frozen=True, slots=True)
class Gesture:
    """A tap on a pile, or with `target` a chosen move."""

    source: str
    target: str | None = None
    #: A buried card that was pointed at, as its place from the bottom and its name.
    down_to: tuple[int, str] | None = None


DRAW = Gesture(STOCK)
TAKE_BACK = Gesture(UNDO)


class NoMove(Exception):
    """The gesture makes no move on this board."""


def moves_for(game: Game, view: View, gesture: Gesture) -> list[str]:
    if gesture == TAKE_BACK:
        return [UNDO]
    if gesture.source == STOCK:
        if moves := game.obvious(view, STOCK):
            return moves
        raise NoMove("The stock is used up.")
    cards = view.piles[gesture.source]
    if not cards:
        raise NoMove("That pile is empty.")
    if gesture.target is None and game.kinds[gesture.source] == "chain":
        if not gesture.down_to:
            raise NoMove("Point at the card to slide to, or move one card with ← and →.")
        moves = game.slide_to(view, gesture.source, 0)
    elif gesture.target is None:
        moves = game.obvious(view, gesture.source)
    else:
        # Sent even if it is illegal, for the server's word on why.
        moves = [f"{gesture.source}-{gesture.target}"]
    if not moves:
        raise NoMove(f"{card_name(cards[-1])} has nowhere useful to go.")
    if gesture.down_to and moves[0] in game.slide_to(view, gesture.source, 0):
        place, card = gesture.down_to
        if list(cards[place : place + 1]) != [card]:
            raise NoMove(f"{card_name(card)} has moved already.")
        return moves[:1] * (len(cards) - place)
    return moves


class GestureQueue:
    """Each gesture is read on the board that the earlier ones leave, as if typed slowly."""

    def __init__(self, race: Race, game: Game, complain: Callable[[str], None]) -> None:
        self._race = race
        self._game = game
        self._complain = complain
        self._waiting: deque[Gesture] = deque()
        self._idle = asyncio.Event()
        self._idle.set()

    def add(self, gesture: Gesture) -> bool:
        """Line a gesture up, and say whether `play` must be started for it."""
        self._waiting.append(gesture)
        was_idle = self._idle.is_set()
        self._idle.clear()
        return was_idle

    async def idle(self) -> None:
        await self._idle.wait()

    async def play(self) -> None:
        try:
            while self._waiting and not self._race.outcome:
                try:
                    if not await self._race.move(*self._next_moves()):
                        # The rest were meant for a board that is gone.
                        self._waiting.clear()
                except (NoMove, Refused) as why:
                    self._complain(str(why))
        finally:
            self._waiting.clear()
            self._idle.set()

    def _next_moves(self) -> list[str]:
        board = self._race.board
        moves = moves_for(self._game, board, self._waiting.popleft())
        # Draws can't fail, so a held key need not wait a round trip for each.
        while moves[0] == "draw" and len(moves) < board.stock and self._next_is(DRAW):
            self._waiting.popleft()
            moves.append("draw")
        return moves

    def _next_is(self, gesture: Gesture) -> bool:
        return bool(self._waiting) and self._waiting[0] == gesture
