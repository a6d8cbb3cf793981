"""One player's play of one deal: a seed and a log of moves."""

from collections.abc import Iterable
from dataclasses import replace
from sys import intern

from .board import Board, IllegalMove
from .game import Game
from .view import View

MOVE_LIMIT = 5000
UNDO = "undo"

_MOVES_PER_CHECKPOINT = 32
_AT_THE_LIMIT = f"A run may have no more than {MOVE_LIMIT:,} moves."


class Run:
    """A board with the log that led to it. `moves` rebuilds a run, and may hold `UNDO`."""

    __slots__ = ("_best_undone", "_least_unseen", "_past", "board", "game", "moves", "seed")

    def __init__(self, game: Game, seed: str, moves: Iterable[str] = ()) -> None:
        self.game = game
        self.seed = seed
        self.board = game.deal(seed)
        self.moves: list[str] = []
        self._best_undone = 0
        self._least_unseen: dict[str, int] | None = None
        self._past: _Past | None = None
        for move in moves:
            if move == UNDO:
                self.undo()
            else:
                self.play(move)

    @property
    def seq(self) -> int:
        """The length of the log, in which an undo counts too."""
        return len(self.moves)

    @property
    def score(self) -> int:
        """The best score that the board has had."""
        score = self.board.score
        return score if score > self._best_undone else self._best_undone

    @property
    def unseen(self) -> int:
        """How many cards the player has never seen. Neither a redeal nor an undo raises it."""
        if self._least_unseen is None:
            return self.board._unseen_in_all()
        return sum(self._unseen().values())

    @property
    def outcome(self) -> str | None:
        """How the rules end this run, or None while they let it go on."""
        if not self.board._legal:
            return "cleared" if self.board.won else "stuck"
        return "move_limit" if len(self.moves) >= MOVE_LIMIT else None

    def play(self, move: str) -> tuple[str, ...]:
        """Make a move, log it, and name the piles that changed."""
        if len(self.moves) >= MOVE_LIMIT:
            raise IllegalMove(_AT_THE_LIMIT)
        changed = self.board.play(move)
        # A node holds thousands of logs, made of a few hundred different moves.
        self.moves.append(intern(move))
        return changed

    def undo(self) -> None:
        """Take back the last move that stands, and log that. `board` becomes a new object."""
        if len(self.moves) >= MOVE_LIMIT:
            raise IllegalMove(_AT_THE_LIMIT)
        if self.board.won:
            raise IllegalMove("The game is won: there is nothing left to undo.")
        if self._past is None:
            self._past = _Past(self.game.deal(self.seed))
        best, unseen = self.score, self._unseen()
        self.board = self._past.step_back(self.moves)
        self._best_undone, self._least_unseen = best, unseen
        self.moves.append(UNDO)

    def view(self) -> View:
        """What the player sees, with the run's score."""
        view = self.board.view()
        return view if view.score == self.score else replace(view, score=self.score)

    def __repr__(self) -> str:
        return f"<Run {self.game.id} seq={self.seq} score={self.score}>"

    def _unseen(self) -> dict[str, int]:
        unseen = self.board._unseen()
        if least := self._least_unseen:
            return {place: min(count, least[place]) for place, count in unseen.items()}
        return unseen


class _Past:
    """Earlier boards, replayed from the nearest checkpoint.

    It is made at the first undo, so races pay nothing for it and no game needs rules for
    moving backwards.
    """

    __slots__ = ("_checkpoints", "_line", "_read")

    def __init__(self, opening: Board) -> None:
        self._checkpoints = [opening]
        self._line: list[str] = []
        self._read = 0

    def step_back(self, log: list[str]) -> Board:
        """The board before the last move that stands in `log`, which is about to gain an undo."""
        line, checkpoints = self._line, self._checkpoints
        line += log[self._read :]
        if not line:
            raise IllegalMove("There is nothing to undo.")
        self._read = len(log) + 1
        line.pop()
        nearest = len(line) // _MOVES_PER_CHECKPOINT
        del checkpoints[nearest + 1 :]
        while len(checkpoints) <= nearest:
            end = len(checkpoints) * _MOVES_PER_CHECKPOINT
            checkpoints.append(checkpoints[-1]._after(line[end - _MOVES_PER_CHECKPOINT : end]))
        return checkpoints[-1]._after(line[nearest * _MOVES_PER_CHECKPOINT :])
