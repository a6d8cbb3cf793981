"""What can be learnt from a finished run, worked out from its record alone, with no I/O."""

from collections.abc import Callable

from ..games import Run, get_game
from ..messages import Analysis, Record, TurningPoint
from .steps import first_step, lowered, steps_of
from .timing import time_use

__all__ = ["METHOD", "NoSuchRun", "OnProgress", "analyse"]

#: Rises whenever the same record would get another analysis. It belongs in a cache's key.
METHOD = 1

#: Is told the stage, and the percentage of the whole that is done.
OnProgress = Callable[[str, int], None]


class NoSuchRun(ValueError):
    """The record has no run by that player."""


def analyse(record: Record, player: str, on_progress: OnProgress | None = None) -> Analysis:
    """Analyse the run of the player with this id. The same record always gives the same result."""
    run = next((run for run in record.runs if run.player.id == player), None)
    if run is None:
        raise NoSuchRun("That player has no run in this race.")
    game = get_game(record.game)
    low, high, line = -1, len(run.moves) + 1, None
    while high - low > 1:
        seq = (low + high) // 2 if low >= 0 else 0
        found = game.solve_from(Run(game, record.seed, run.moves[:seq]).board)
        low, high, line = (low, seq, line) if found is None else (seq, high, found)
        if on_progress:
            on_progress("turning_point", 100 - 100 * (high - low) // (len(run.moves) + 2))
    board = Run(game, record.seed, run.moves[: max(low, 0)]).board
    point = None
    if line and low < len(run.moves):
        played, better = first_step(game, board, run.moves[low:]), first_step(game, board, line)
        text = f"Move {low + 1} was to {lowered(played)}. A way to win was to {lowered(better)}."
        point = TurningPoint(
            seq=low, played=played, better=better, verdict="unknown", sight="unclear", text=text
        )
    return Analysis(
        race=record.race,
        player=player,
        game=game.id,
        score=run.score,
        seq=len(run.moves),
        winnable_until=None if line is None else low,
        line=line,
        steps=list(steps_of(game, board, line or [])),
        summary="No win was found." if line is None else f"It was winnable after {low} moves.",
        turning_point=point,
        moments=[],
        time=time_use(run),
        opponent=None,
    )
