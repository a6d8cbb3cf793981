"""A run as the positions that it passed through."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import deepcopy

from ..games import UNDO, Board, CardMove, Game, Memory, MoveError, Run, card_move


class Track:
    """The moves of a run that no undo took back, and the board before and after each.

    Positions are numbered from 0, the opening. `moves[at]` was made from `boards[at]`, which the
    run had for the last time after `seqs[at]` entries of its log.
    """

    def __init__(self, game: Game, seed: str, log: Sequence[str]) -> None:
        self.game, self.seed, self._log = game, seed, log
        self.moves: list[str] = []
        self.boards = [game.deal(seed)]
        self.seqs = [0]
        for seq, move in enumerate(log, 1):
            if move == UNDO:
                del self.moves[-1], self.boards[-1], self.seqs[-1]
                self.seqs[-1] = seq
            else:
                board = self.boards[-1].copy()
                board.play(move)
                self.moves.append(move)
                self.boards.append(board)
                self.seqs.append(seq)

    def number(self, at: int) -> int:
        """The number that a replay gives to the move made from a position."""
        return self.seqs[at] + 1

    def memories(self, positions: Iterable[int]) -> Iterator[tuple[int, Memory]]:
        """What the player had seen at each of these positions, which are in order."""
        run, memory = Run(self.game, self.seed), Memory()
        memory.see(run.board.view())
        for at in positions:
            for move in self._log[run.seq : self.seqs[at]]:
                if move == UNDO:
                    run.undo()
                else:
                    run.play(move)
                memory.see(run.view())
            yield at, deepcopy(memory)

    def memory(self, at: int) -> Memory:
        return next(self.memories([at]))[1]


def table(board: Board) -> Hashable:
    """Equal for two boards of one deal exactly when they are the same position."""
    shown = board.visible()
    piles = tuple(map(tuple, shown["piles"].values()))
    return piles, board.stock, board.redeals, *shown.get("hidden", {}).values()


def after(board: Board, moves: Iterable[str]) -> Board | None:
    """A copy of the board with these moves made, or None if one of them is not legal."""
    board = board.copy()
    try:
        for move in moves:
            board.play(move)
    except MoveError:
        return None
    return board


def taking_back(before: Board, move: str, board: Board) -> str | None:
    """The move that returns the same cards and restores the position, if there is one."""
    if carried := card_move(move):
        reverse = str(CardMove(carried.target, carried.source, carried.count))
        if (back := after(board, [reverse])) and table(back) == table(before):
            return reverse
    return None


def wins(board: Board, line: Iterable[str]) -> bool:
    end = after(board, line)
    return end is not None and end.won
