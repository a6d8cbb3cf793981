"""How much work an analysis may do. It is counted, never timed, so that it can be repeated."""

from typing import NamedTuple

from ..games import Game


class Effort(NamedTuple):
    #: The positions of one quick search. Deeper ones, and their total, are multiples of it.
    positions: int
    #: The pairs of games played out to weigh one choice. Picking the choices takes a multiple.
    samples: int


_USUAL = Effort(positions=800, samples=32)
_BY_FAMILY = {
    "Bobby": Effort(positions=3000, samples=48),
    "Blondes and Brunettes": Effort(positions=640, samples=72),
    "Spider": Effort(positions=2000, samples=40),
}


def effort_for(game: Game) -> Effort:
    return _BY_FAMILY.get(game.family, _USUAL)
