"""House opponents: a built-in player's run, timed as a person might have played it."""

from random import Random
from typing import NamedTuple

from .game import Game
from .run import Run


class _Pace(NamedTuple):
    """Typical milliseconds before each kind of move."""

    draw: int
    play: int


_PACES = {"easy": _Pace(1300, 2300), "medium": _Pace(1000, 1800), "hard": _Pace(750, 1300)}
_FIRST_LOOK_MS = 1000
_SLIDING_CARD_MS = 60
_SPREAD = 0.35


def house_run(game: Game, seed: str, level: str) -> tuple[list[str], list[int]]:
    """A house player's moves on a deal, and when each is made, in milliseconds from the start.

    The same arguments always give the same run, and it ends within the game's time limit.
    """
    strategy = game.player(level, rng_seed=f"player:{level}:{seed}")
    rng = Random(f"pace:{level}:{seed}")
    pace = _PACES[level]
    run = Run(game, seed)
    times_ms: list[int] = []
    now_ms = _FIRST_LOOK_MS
    sliding = None
    while run.outcome is None and (move := strategy(view := run.view())) is not None:
        if move == sliding:
            now_ms += _SLIDING_CARD_MS
        else:
            typical = pace.draw if move == "draw" else pace.play
            now_ms += round(typical * game.thinking * rng.lognormvariate(0, _SPREAD))
            sliding = move if move in game.slide_to(view, move.partition("-")[0], 0) else None
        if now_ms >= game.time_limit_s * 1000:
            break
        run.play(move)
        times_ms.append(now_ms)
    return run.moves, times_ms
