"""The client's copy of its own run, and the moves on their way to the server."""

import asyncio
from collections import deque
from dataclasses import dataclass
from itertools import islice

from samedeal_protocol import messages
from samedeal_protocol.games import UNDO, View
from samedeal_protocol.messages import ErrorCode

from .connection import Connection, Dropped
from .errors import NotFound, Refused, RunOver, SamedealError, Unavailable
from .link import Backoff, Link

# Moves sent without waiting for an answer: enough for the longest slide.
WINDOW = 60


@dataclass(slots=True)
class _Unconfirmed:
    move: str
    #: True once stored, False if dropped, or else the reason for its refusal.
    fate: asyncio.Future[bool | SamedealError]
    #: The number under which it was last sent.
    seq: int | None = None


class OwnRun:
    """A move leaves the line only when the server's `seq` has said what became of it."""

    def __init__(self, link: Link, race: str, game: str) -> None:
        self.board: View | None = None
        self.seq = 0
        self.history: dict[int, str] = {}
        self.over = False
        #: Set when the server no longer knows the race.
        self.lost: NotFound | None = None
        self._link = link
        self._race = race
        self._game = game
        self._line: deque[_Unconfirmed] = deque()
        self._in_doubt = False
        self._sender: asyncio.Task[None] | None = None

    async def play(self, moves: tuple[str, ...]) -> bool:
        if self.over:
            return False
        loop = asyncio.get_running_loop()
        entries = [_Unconfirmed(move, loop.create_future()) for move in moves]
        self._line += entries
        # A task of its own, so that a caller who is cancelled leaves no move half sent.
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send_all())
        for entry in entries:
            fate = await asyncio.shield(entry.fate)
            if isinstance(fate, SamedealError):
                raise fate
            if not fate:
                return False
        return True

    async def settled(self) -> None:
        """Wait until no move is on its way."""
        if self._line:
            await asyncio.shield(self._line[-1].fate)

    def take_moved(self, moved: messages.Moved) -> None:
        if self.board and moved.seq == self.seq + 1 and self._confirm(moved.seq):
            piles = {**self.board.piles, **moved.piles}
            self.board = View(
                self._game,
                piles,
                moved.stock,
                moved.redeals,
                self.board.base,
                moved.score,
                moved.legal,
            )
        elif moved.seq > self.seq:
            # It holds only the piles that changed since a move whose answer never came.
            self._in_doubt = True

    def take_board(self, board: messages.Board) -> None:
        while self.seq < board.seq and self._confirm(self.seq + 1):
            pass
        if board.seq != self.seq:
            # The moves that wait were chosen for a position which the server doesn't have.
            self._drop_line()
            self.history = {seq: move for seq, move in self.history.items() if seq <= board.seq}
            self.seq = board.seq
        self._in_doubt = False
        self.board = View(
            self._game,
            board.piles,
            board.stock,
            board.redeals,
            board.base,
            board.score,
            board.legal,
        )

    def end(self, lost: NotFound | None = None) -> None:
        self.over = True
        self.lost = lost or self.lost
        self._link.changed()

    def _confirm(self, seq: int) -> bool:
        if not self._line or self._line[0].seq != seq:
            return False
        entry = self._line.popleft()
        self.seq = seq
        self.history[seq] = entry.move
        entry.fate.set_result(True)
        return True

    def _drop_line(self, fate: bool | SamedealError = False) -> None:
        while self._line:
            self._line.popleft().fate.set_result(fate)

    async def _send_all(self) -> None:
        backoff = Backoff(self._link.patience_s)
        try:
            while self._line or self._in_doubt:
                connection = await self._link.ready()
                seq = self.seq
                try:
                    await self._step(connection)
                except (Dropped, Unavailable) as setback:
                    self._in_doubt = True
                    await self._link.recover(connection, setback, backoff)
                if self.seq != seq:
                    backoff = Backoff(self._link.patience_s)
        except NotFound as error:
            self.end(error)
            self._drop_line()
        except SamedealError as error:
            self._drop_line(error)

    async def _step(self, connection: Connection) -> None:
        if self._in_doubt:
            await connection.ask(messages.Sync(race=self._race))
            self._in_doubt = False
        elif self.over:
            self._drop_line()
        else:
            await self._send_window(connection)

    async def _send_window(self, connection: Connection) -> None:
        sent = []
        for seq, entry in enumerate(islice(self._line, WINDOW), self.seq + 1):
            entry.seq = seq
            request = (
                messages.Undo(race=self._race, seq=seq)
                if entry.move == UNDO
                else messages.Move(race=self._race, seq=seq, move=entry.move)
            )
            sent.append((entry, connection.send(request)))
        for entry, asked in sent:
            try:
                await connection.answer(asked)
            except (Unavailable, NotFound):
                raise
            except Refused as refused:
                self._take_refusal(entry, refused)
                return

    def _take_refusal(self, entry: _Unconfirmed, refused: Refused) -> None:
        if entry.fate.done():
            return
        if refused.code == ErrorCode.BAD_SEQ or self._in_doubt:
            self._in_doubt = True
        elif isinstance(refused, RunOver):
            # An earlier sending of this very move may be what ended the run.
            self._in_doubt = True
            self.end()
        else:
            self._line.remove(entry)
            entry.fate.set_result(refused)
            self._drop_line()
