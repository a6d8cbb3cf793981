"""The client's copy of its own run, and the moves on their way to the server."""

import asyncio
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import islice

from samedeal_protocol import messages
from samedeal_protocol.games import UNDO, Memory, View
from samedeal_protocol.messages import ErrorCode, Message

from .connection import Connection, Dropped
from .errors import NotFound, Refused, RunOver, SamedealError, Unavailable
from .link import Backoff, Link

# Moves sent without waiting for an answer: enough for the longest slide.
WINDOW = 60


@dataclass(slots=True, eq=False)
class _PendingMove:
    move: str
    #: True once stored, False if dropped, or else the reason for its refusal.
    stored: asyncio.Future[bool | SamedealError]
    #: The number under which it was last sent.
    seq: int | None = None
    window: "_Window | None" = None


@dataclass(slots=True)
class _Window:
    """The moves that were sent on one connection and await their answers, oldest first."""

    connection: Connection
    sent: deque[tuple[_PendingMove, asyncio.Future[Message | None]]] = field(default_factory=deque)


class OwnRun:
    """A move stays pending until the server's `seq` shows whether it was stored."""

    def __init__(self, link: Link, race: str, game: str) -> None:
        self.board: View | None = None
        self.memory = Memory()
        self.seq = 0
        self.history: dict[int, str] = {}
        self.over = False
        #: Set when the server no longer knows the race.
        self.lost: NotFound | None = None
        self._link = link
        self._race = race
        self._game = game
        self._pending: deque[_PendingMove] = deque()
        self._window: _Window | None = None
        self._needs_sync = False
        self._sender: asyncio.Task[None] | None = None

    @property
    def pending(self) -> int:
        return len(self._pending)

    async def play(self, moves: tuple[str, ...]) -> bool:
        if self.over:
            return False
        loop = asyncio.get_running_loop()
        entries = [_PendingMove(move, loop.create_future()) for move in moves]
        self._pending += entries
        self._fill_window()
        # A task of its own, so that a caller who is cancelled leaves no move half sent.
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send_all())
        for entry in entries:
            stored = await asyncio.shield(entry.stored)
            if isinstance(stored, SamedealError):
                raise stored
            if not stored:
                return False
        return True

    async def settled(self) -> None:
        """Wait until no move is on its way."""
        if self._pending:
            await asyncio.shield(self._pending[-1].stored)

    def apply_moved(self, moved: messages.Moved) -> None:
        if self.board and moved.seq == self.seq + 1 and self._confirm(moved.seq):
            self.board = replace(
                self.board,
                piles={**self.board.piles, **moved.piles},
                hidden={**self.board.hidden, **(moved.hidden or {})},
                stock=moved.stock,
                redeals=moved.redeals,
                score=moved.score,
                legal=moved.legal,
            )
            self.memory.see(self.board)
        elif moved.seq > self.seq:
            # An earlier `moved` was lost, and this one lacks the piles that it changed.
            self._needs_sync = True

    def apply_board(self, board: messages.Board) -> None:
        while self.seq < board.seq and self._confirm(self.seq + 1):
            pass
        if board.seq != self.seq:
            # The pending moves were chosen for a position which the server doesn't have.
            self._drop_pending()
            self.history = {seq: move for seq, move in self.history.items() if seq <= board.seq}
            self.seq = board.seq
        self._needs_sync = False
        self.board = View(
            self._game,
            board.piles,
            board.stock,
            board.redeals,
            board.base,
            board.score,
            board.legal,
            board.hidden or {},
        )
        self.memory.see(self.board)

    def end(self, lost: NotFound | None = None) -> None:
        self.over = True
        self.lost = lost or self.lost
        self._link.changed()

    def _confirm(self, seq: int) -> bool:
        if not self._pending or self._pending[0].seq != seq:
            return False
        entry = self._pending.popleft()
        self.seq = seq
        self.history[seq] = entry.move
        entry.stored.set_result(True)
        return True

    def _drop_pending(self, stored: bool | SamedealError = False) -> None:
        while self._pending:
            self._pending.popleft().stored.set_result(stored)

    async def _send_all(self) -> None:
        backoff = Backoff(self._link.patience_s)
        try:
            while self._pending or self._needs_sync:
                connection = await self._link.ready()
                seq = self.seq
                try:
                    await self._step(connection)
                except (Dropped, Unavailable) as failure:
                    self._needs_sync = True
                    await self._link.recover(connection, failure, backoff)
                if self.seq != seq:
                    backoff = Backoff(self._link.patience_s)
        except NotFound as error:
            self.end(error)
            self._drop_pending()
        except SamedealError as error:
            self._drop_pending(error)

    async def _step(self, connection: Connection) -> None:
        if self._needs_sync:
            await connection.ask(messages.Sync(race=self._race))
            self._needs_sync = False
        elif self.over:
            self._drop_pending()
        else:
            await self._send_window(connection)

    async def _send_window(self, connection: Connection) -> None:
        """Await each move's answer in turn, while `_fill_window` sends those that follow it."""
        window = self._window = _Window(connection)
        try:
            self._fill_window()
            while window.sent:
                entry, asked = window.sent[0]
                try:
                    await connection.answer(asked)
                except (Unavailable, NotFound):
                    raise
                except Refused as refused:
                    self._apply_refusal(entry, refused)
                    return
                window.sent.popleft()
                self._fill_window()
        finally:
            self._window = None

    def _fill_window(self) -> None:
        window = self._window
        if window is None or self._needs_sync or self.over:
            return
        for seq, entry in enumerate(islice(self._pending, WINDOW), self.seq + 1):
            if entry.window is not window:
                entry.seq, entry.window = seq, window
                request = (
                    messages.Undo(race=self._race, seq=seq)
                    if entry.move == UNDO
                    else messages.Move(race=self._race, seq=seq, move=entry.move)
                )
                window.sent.append((entry, window.connection.send(request)))

    def _apply_refusal(self, entry: _PendingMove, refused: Refused) -> None:
        if entry.stored.done():
            return
        if refused.code == ErrorCode.BAD_SEQ or self._needs_sync:
            self._needs_sync = True
        elif isinstance(refused, RunOver):
            # An earlier sending of this very move may be what ended the run.
            self._needs_sync = True
            self.end()
        else:
            self._pending.remove(entry)
            entry.stored.set_result(refused)
            self._drop_pending()
