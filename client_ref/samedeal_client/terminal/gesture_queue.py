"""Making gestures in order however fast they come, and showing each at once."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from samedeal_protocol.games import UNDO, Game, MoveError, View

from ..errors import Disconnected, SamedealError
from ..race import Race
from .forecast import Forecast
from .gestures import DRAW, TAKE_BACK, Gesture, NoMove, moves_for

MOVES_LOST = "A fault at the server lost your last moves. Play on from this board."


class GestureQueue:
    """Each gesture is read on the board that the earlier ones leave, as if typed slowly.

    A gesture waits for the server only if that board has a card which only the server knows.
    """

    def __init__(
        self, race: Race, game: Game, say: Callable[[str], None], redraw: Callable[[], None]
    ) -> None:
        #: Whether the cards are going home by themselves.
        self.finishing = False
        #: How many moves were shown and then not stored, because the run had ended.
        self.too_late = 0
        self._race = race
        self._game = game
        self._say = say
        self._redraw = redraw
        self._waiting: deque[Gesture] = deque()
        self._unanswered: set[asyncio.Task[None]] = set()
        self._forecast: Forecast | None = None
        #: The run's `seq` once every move that was sent is stored.
        self._seq = -1
        #: The latest stored `seq`, and when it was first seen with moves on their way.
        self._progress = (-1, 0.0)
        #: How many moves each gesture made, for undo.
        self._sizes: list[int] = []
        #: Set by an undo or a failure, which an automatic finish would at once repeat.
        self._hold_finish = False

    @property
    def board(self) -> View:
        """The board to show. An automatic finish is shown move by move, as it is stored."""
        ahead = self._unanswered and self._forecast and not self.finishing
        return self._forecast.view if ahead and self._forecast else self._race.board

    @property
    def unstored_s(self) -> float:
        """For how long moves have been on their way without any being stored."""
        now = time.monotonic()
        if not self._unanswered or self._progress[0] != self._race.seq:
            self._progress = (self._race.seq, now)
        return now - self._progress[1]

    def add(self, gesture: Gesture) -> None:
        # While an earlier run's moves are being replayed, the board isn't yet the player's.
        if self._unanswered or not self._race.pending:
            self._waiting.append(gesture)
            self.advance()

    async def idle(self) -> None:
        while self._unanswered:
            await asyncio.wait(self._unanswered)

    def advance(self) -> None:
        """Make every waiting gesture that can be read now, or finish a game that is won."""
        if not self._unanswered:
            self._catch_up()
        while not self.finishing and self._race.playing:
            if (forecast := self._forecast) is None:
                return  # The board after an undo is the server's to give.
            moves = (
                self._game.finish(forecast.view)
                if forecast.certain and not self._hold_finish
                else []
            )
            if moves:
                self.finishing = True
                self._send(moves)
            elif self._waiting and self._can_read(self._waiting[0], forecast):
                self._make(self._waiting.popleft(), forecast)
            else:
                return
        self._waiting.clear()

    def _catch_up(self) -> None:
        """Start again from the stored board. The stock's order is kept if all went as sent."""
        race = self._race
        if self._forecast and race.seq == self._seq and not self.finishing:
            self._forecast.view = race.board
        else:
            self._forecast = Forecast(self._game, race.board)
        if race.seq != self._seq:
            self._sizes.clear()
        self._seq, self.finishing = race.seq, False

    def _can_read(self, gesture: Gesture, forecast: Forecast) -> bool:
        if gesture == TAKE_BACK:
            return not self._unanswered
        # A draw doesn't depend on the card before it, so a held key needs no round trip for each.
        return forecast.certain or (gesture == DRAW and "draw" in forecast.view.legal)

    def _make(self, gesture: Gesture, forecast: Forecast) -> None:
        if gesture == TAKE_BACK:
            self._forecast, self._hold_finish = None, True
            self._send([UNDO] * (self._sizes.pop() if self._sizes else 1))
            return
        try:
            moves = moves_for(self._game, forecast.view, gesture)
            for move in moves:
                forecast.play(move)
        except (NoMove, MoveError) as why:
            self._say(str(why))
        else:
            self._hold_finish = False
            self._sizes.append(len(moves))
            self._send(moves)

    def _send(self, moves: list[str]) -> None:
        self._seq += len(moves)
        sending = asyncio.create_task(self._store(moves))
        self._unanswered.add(sending)
        sending.add_done_callback(self._answered)

    async def _store(self, moves: list[str]) -> None:
        try:
            if await self._race.move(*moves):
                return
            if self._race.playing:
                self._say(MOVES_LOST)
        except Disconnected:
            pass  # The app is about to end and say why.
        except SamedealError as error:
            self._say(str(error))
        # The waiting gestures were meant for a board that never came about.
        self._waiting.clear()
        self._hold_finish = True

    def _answered(self, sending: asyncio.Task[None]) -> None:
        self._unanswered.remove(sending)
        if sending.cancelled():
            return
        if not self._unanswered and not self._race.playing:
            self.too_late = max(self._seq - self._race.seq, 0)
        self.advance()
        self._redraw()
