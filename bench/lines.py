"""A real strategy's moves, worked out beforehand so that the load generator needn't think."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from samedeal_protocol.games import Run, get_game

SEEDS = 64
LEVEL = "hard"


@dataclass(frozen=True)
class Line:
    game: str
    seed: str
    moves: Sequence[bytes]
    #: Whether the rules end the run at the last move. If not, the player stops.
    ends_itself: bool

    def cut(self, length: int) -> "Line":
        if length >= len(self.moves):
            return self
        return Line(self.game, self.seed, self.moves[:length], ends_itself=False)


@cache
def lines(games: tuple[str, ...]) -> list[Line]:
    """The games in turn, on the same seeds in every run."""
    return [_line(game, f"bench-{number}") for number in range(SEEDS) for game in games]


def _line(game: str, seed: str) -> Line:
    run = Run(get_game(game), seed)
    strategy = run.game.player(LEVEL, seed)
    while run.outcome is None and (move := strategy(run.view())):
        run.play(move)
    return Line(game, seed, [move.encode() for move in run.moves], run.outcome is not None)
