"""Where a run's time went."""

from itertools import pairwise
from statistics import median

from ..messages import Pause, RunRecord, TimeUse
from .steps import TURNS

# A pause is at least this long, and this many times the run's usual wait.
_PAUSE_MS = 3000
_PAUSE_TIMES_USUAL = 3
_PAUSES = 3


def clock(ms: int) -> str:
    """`7 s`, or `2:05` from a minute up."""
    minutes, seconds = divmod(round(ms / 1000), 60)
    return f"{minutes}:{seconds:02}" if minutes else f"{seconds} s"


def time_use(run: RunRecord, given: int = 0) -> TimeUse:
    """The first `given` moves were made for the player, and took no time."""
    moves, times_ms = run.moves[given:], run.times_ms[given:]
    waits = [after - before for before, after in pairwise([0, *times_ms])]
    total, first = sum(waits), sum(waits[:1])
    drawing = sum(ms for ms, move in zip(waits[1:], moves[1:], strict=True) if move in TURNS)
    playing = total - first - drawing
    least = max(_PAUSE_MS, _PAUSE_TIMES_USUAL * median(waits or [0]))
    long = [Pause(seq=seq, ms=ms) for seq, ms in enumerate(waits, given) if ms >= least]
    pauses = sorted(long, key=lambda pause: -pause.ms)[:_PAUSES]
    text = "No move was made."
    if waits:
        text = (
            f"{clock(total)} in all: {clock(first)} before the first move, "
            f"{clock(drawing)} on draws and {clock(playing)} on other moves."
        )
    if pauses:
        text += f" The longest pause was {clock(pauses[0].ms)}, before move {pauses[0].seq + 1}."
    return TimeUse(
        total_ms=total,
        first_move_ms=first,
        drawing_ms=drawing,
        playing_ms=playing,
        pauses=pauses,
        text=text,
    )
