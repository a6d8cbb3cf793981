"""The search for the last position of a run from which the deal can still be won.

Once a position is lost, so are all that follow it. But a solver may give up on one position and
win from the next, so only a proved loss ends the search; a failure merely steers it.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ..games import Board
from ..games.board import NO_LIMIT
from .lines import shortened
from .steps import TURNS
from .track import Track, table, taking_back, wins


class _Round(NamedTuple):
    #: The positions for one search, and for all of the round's, in quick searches.
    each: int
    total: int
    #: The distance of the first try from the last win, and of those made once the next move fails.
    stride: int
    beyond: tuple[int, ...]


_ROUNDS = (
    _Round(each=1, total=30, stride=64, beyond=(2, 3, 5, 8, 13, 21, 34, 55)),
    _Round(each=5, total=35, stride=4, beyond=(3, 9)),
    _Round(each=24, total=48, stride=1, beyond=()),
)
_LAST_TRIES = 8
# Two passes through any stock.
_MOST_TURNS = 52


class LastWin:
    """What is known so far: `line` wins from position `won`, and position `lost` can't be won."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self._given_up: dict[int, int] = {}
        self.won = -1
        self.line: list[str] = []
        # Whether the line begins by taking back the player's moves, which a new one needn't.
        self._retraces = False
        #: Past the last position, until a loss is proved.
        self.lost = len(track.boards)

    def offer(self, at: int, line: Sequence[str]) -> None:
        """Take a line that may win from a position, and follow the run as far as it still does."""
        if at > self.won and wins(self._track.boards[at], line):
            self.won, self.line, self._retraces = at, list(line), False
            self._follow()

    def search(self, quick: int, report: Callable[[float], None]) -> None:
        """Search in rounds of growing depth. `report` is told the share that is done."""
        self._judge(self.lost - 1, quick)
        whole, done = sum(part.total for part in _ROUNDS) * quick, 0
        for part in _ROUNDS:
            spent = 0
            for at in self._tries(part):
                spent += self._judge(at, part.each * quick)
                report(min(done + spent, done + part.total * quick) / whole)
                if spent >= part.total * quick:
                    break
            done += part.total * quick
        self._settle(_ROUNDS[1].each * quick)

    def _settle(self, positions: int) -> None:
        """Shorten the line, and see that the move after it had a fair search, whatever ran out."""
        for tries_left in count(_LAST_TRIES, -1):
            won = self.won
            if tries_left > 0:
                self._judge(won + 1, positions)
            if self.won == won >= 0:
                self._shorten(positions)
                # The shorter line may begin with the very move that was played.
                self._follow()
            if self.won == won:
                return

    def _shorten(self, positions: int) -> None:
        game, board = self._track.game, self._track.boards[self.won]
        lines = [self.line]
        if self._retraces and (fresh := game.judge(board, positions).line):
            lines.append(fresh)
        self.line, self._retraces = shortened(game, board, min(lines, key=len)), False

    def _follow(self) -> None:
        boards, moves = self._track.boards, self._track.moves
        for at in range(self.won, len(moves)):
            mended = _mended(boards[at], moves[at], boards[at + 1], self.line)
            if mended is None:
                return
            self._retraces |= len(mended) > len(self.line)
            self.won, self.line = at + 1, mended

    def _tries(self, part: _Round) -> Iterator[int]:
        """Positions to judge: further on after each win, and nearer after each failure."""
        stride, beyond = part.stride, iter(part.beyond)
        while self.won + 1 < self.lost:
            if stride:
                stride = min(stride, (self.lost - self.won) // 2)
            distance = stride or next(beyond, 0)
            if not distance:
                return
            at = self.won + distance
            yield at
            if self.won >= at:
                stride, beyond = 2 * distance, iter(part.beyond)
            else:
                stride //= 2

    def _judge(self, at: int, positions: int) -> int:
        """Learn what a search of this size says of a position. Gives the positions that it took."""
        if not self.won < at < self.lost or self._given_up.get(at, 0) >= positions:
            return 0
        verdict = self._track.game.judge(self._track.boards[at], positions)
        if verdict.line is not None:
            self.offer(at, verdict.line)
        elif verdict.result == "lost":
            self.lost = at
        else:
            self._given_up[at] = positions
        return verdict.positions


def _mended(before: Board, move: str, board: Board, line: list[str]) -> list[str] | None:
    """A line that wins after a move, made without a search from the one that won before it."""
    if line[:1] == [move]:
        return line[1:]
    if way := _way_back(before, move, board):
        return way + line
    without = line.copy()
    if move in line:
        without.remove(move)
    return next((tried for tried in (without, line) if wins(board, tried)), None)


def _way_back(before: Board, move: str, board: Board) -> list[str] | None:
    """Moves that take back a move: the same cards returned, or the stock turned right round."""
    if move not in TURNS:
        reverse = taking_back(before, move, board)
        return [reverse] if reverse else None
    way, board = list[str](), board.copy()
    while board.redeals == NO_LIMIT and len(way) < _MOST_TURNS:
        way.append(TURNS[not board.stock])
        board.play(way[-1])
        if board.stock == before.stock:
            return way if table(board) == table(before) else None
    return None
