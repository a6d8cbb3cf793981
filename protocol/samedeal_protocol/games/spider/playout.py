"""A quick player of Spider who sees only the table, for comparing positions."""

from random import Random

from ..board import Board
from .position import Position, codes, draw, filling, needs_filling, position_of, score, steps
from .rules import TABLEAU

# Up to this much is added at random to the cost of each move.
WHIM = 2


def play_out(board: Board, rng: Random) -> int:
    position, stock = position_of(board.piles, board._face_down), codes(reversed(board._stock))
    best = board.score
    while True:
        position = _improved(position, rng)
        best = max(best, score(position, len(stock)))
        if not stock:
            return best
        while needs_filling(position):
            _, _, position = filling(position)
        position, stock = draw(position, stock[: len(TABLEAU)]), stock[len(TABLEAU) :]


def _improved(position: Position, rng: Random) -> Position:
    while gains := [
        (change + WHIM * rng.random(), after) for _, change, after in steps(position) if change < 0
    ]:
        position = min(gains)[1]
    return position
