"""A quick player of Klondike, for comparing positions.

It never reads a face-down card. It does read the stock, which anyone may go through for nothing.
"""

from random import Random

from ..board import Board
from .position import Position, position_of, steps
from .solver import distance_to_win

# Up to this much is added at random to the distance after each move.
WHIM = 3


def play_out(board: Board, draws: int, rng: Random) -> int:
    position = position_of(board.view(), board._face_down, board._stock[::-1])
    while True:
        far = _distance(position)
        gains = [
            (distance + WHIM * rng.random(), after)
            for _, after in steps(position, draws)
            if (distance := _distance(after)) < far
        ]
        if not gains:
            return max(sum(position.home), board.score)
        position = min(gains)[1]


def _distance(position: Position) -> int:
    return distance_to_win(position) - position.piles.count(b"")
