"""Weighing one choice against another, by nothing but what the player had seen.

The unseen cards are shuffled afresh for each sample, and a quick player finishes both games.
"""

from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev

from ..games import Board, Game, Memory
from .steps import TURNS
from .track import after

# A difference is clear at this many standard errors, and this share of the top score.
_STANDARD_ERRORS = 2.5
_LEAST_SHARE = 1 / 52
# The most moves, other than slides, that hints add to a choice.
_MOST_HINTS = 6


def choice(game: Game, moves: Sequence[str]) -> list[str]:
    """The first of these moves, or if they begin with slides, those and the move that follows."""
    slides = 0
    while slides < len(moves) and is_slide(game, moves[slides]):
        slides += 1
    return list(moves[: slides + 1])


def is_slide(game: Game, move: str) -> bool:
    return move not in TURNS and game.kinds[move.partition("-")[0]] == "chain"


def turn(game: Game, board: Board, moves: Sequence[str]) -> list[str]:
    """These moves and then the hints, as far as the first that draws or turns up a card.

    A move that prepares another is worth nothing if the quick player doesn't follow it up.
    """
    board, made, pending = board.copy(), list[str](), list(moves)
    out_of_sight = _out_of_sight(board)
    for _ in range(_MOST_HINTS + 1):
        for move in pending:
            board.play(move)
            made.append(move)
            if move in TURNS or _out_of_sight(board) != out_of_sight:
                return made
        advice = game.advise(board.view())
        if advice is None:
            break
        pending = advice.moves
    return made


def _out_of_sight(board: Board) -> int:
    return board.stock + sum(board.visible().get("hidden", {}).values())


class Weighing:
    """The scores after two ways of going on from one position, on the same shuffles."""

    def __init__(
        self, game: Game, memory: Memory, played: Sequence[str], other: Sequence[str], name: str
    ) -> None:
        """`name` seeds the shuffles, so it must tell nothing of the unseen cards."""
        self._game, self._memory, self._ways = game, memory, (played, other)
        self._rng = Random(name)
        self._gains: list[int] = []
        self._other_scores: list[int] = []

    def sample(self, count: int) -> None:
        for _ in range(count):
            board, whims = self._memory.guess(self._rng), self._rng.getrandbits(32)
            played, other = (self._score(board, way, Random(whims)) for way in self._ways)
            self._gains.append(other - played)
            self._other_scores.append(other)

    def start_again(self) -> None:
        """Forget the samples. Those by which a choice was picked out flatter it."""
        self._gains, self._other_scores = [], []

    @property
    def gain(self) -> float:
        """How much more the other way scores than the one played, on average."""
        return fmean(self._gains)

    @property
    def other_score(self) -> float:
        return fmean(self._other_scores)

    @property
    def clear(self) -> bool:
        """Whether the gain or the loss is too large to be chance, and large enough to matter."""
        error = stdev(self._gains) / sqrt(len(self._gains))
        return abs(self.gain) >= max(_STANDARD_ERRORS * error, _LEAST_SHARE * self._game.cards)

    def _score(self, board: Board, way: Sequence[str], rng: Random) -> int:
        end = after(board, way)
        assert end is not None, "A turn ends with the first card that it turns up."
        return self._game.play_out(end, rng)
