"""What can be learnt from a finished run, worked out from its record alone, with no I/O."""

from collections.abc import Callable

from ..games import get_game
from ..messages import Analysis, Record
from .effort import effort_for
from .last_win import LastWin
from .moments import find_moments
from .opponent import compare
from .steps import steps_of
from .timing import time_use
from .track import Track
from .turning_point import summary, turning_point

__all__ = ["METHOD", "NoSuchRun", "OnProgress", "analyse"]

#: Rises whenever the same record would get another analysis. It belongs in a cache's key.
METHOD = 1

#: Is told the stage, and the percentage of the whole that is done.
OnProgress = Callable[[str, int], None]

# The percentages at which each stage starts and ends.
_STAGES = {"turning_point": (0, 50), "moments": (55, 95), "opponent": (95, 100)}


class NoSuchRun(ValueError):
    """The record has no run by that player."""


def analyse(record: Record, player: str, on_progress: OnProgress | None = None) -> Analysis:
    """Analyse the run of the player with this id, in a record that verifies.

    It takes a few seconds of CPU, and the same record always gives the same result. An exception
    raised by `on_progress` ends it.
    """
    run = next((run for run in record.runs if run.player.id == player), None)
    if run is None:
        raise NoSuchRun("That player has no run in this race.")
    game = get_game(record.game)
    effort, progress = effort_for(game), _Progress(on_progress)
    track = Track(game, record.seed, run.moves)

    found, report = LastWin(track), progress.stage("turning_point")
    found.offer(len(track.moves), [])
    found.offer(0, record.solution or [])
    for winner in (other for other in record.runs if other.outcome == "cleared"):
        found.offer(0, Track(game, record.seed, winner.moves).moves)
    found.search(effort.positions, report)
    line, steps, point = None, [], None
    if found.won >= 0:
        line = found.line
        steps = list(steps_of(game, track.boards[found.won], line))
        if found.won < len(track.moves):
            point = turning_point(track, found, effort)

    moments, report = [], progress.stage("moments")
    if run.score < game.cards:
        moments = find_moments(track, record.head_start or 0, run.score, effort.samples, report)

    report = progress.stage("opponent")
    other = next((other for other in record.runs if other is not run), None)
    opponent = compare(track, run, other, moments, effort.samples) if other else None
    report(1)
    return Analysis(
        race=record.race,
        player=player,
        game=game.id,
        score=run.score,
        seq=len(run.moves),
        winnable_until=None if line is None else track.seqs[found.won],
        line=line,
        steps=steps,
        summary=summary(track, found),
        turning_point=point,
        moments=moments,
        time=time_use(run, record.head_start or 0),
        opponent=opponent,
    )


class _Progress:
    """Turns each stage's share of its own work into a percentage, passed on whenever it rises."""

    def __init__(self, on_progress: OnProgress | None) -> None:
        self._on_progress = on_progress
        self._percent = -1

    def stage(self, name: str) -> Callable[[float], None]:
        start, end = _STAGES[name]

        def report(share: float) -> None:
            percent = start + int(share * (end - start))
            if self._on_progress and percent > self._percent:
                self._percent = percent
                self._on_progress(name, percent)

        report(0)
        return report
