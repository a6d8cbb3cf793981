"""The choices of a run at which a hint, given only the table, would have scored clearly more."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from ..games import Memory
from ..messages import Moment
from .choices import Weighing, choice, is_slide, turn
from .steps import first_step, told
from .track import Track, after, table, taking_back

MOST_MOMENTS = 3
# In a longer run, only so many choices are looked at, evenly spread.
_MOST_CHOICES = 300
# Each heat keeps so many choices. It has as many samples to share as so many weighings have.
_HEATS = ((24, 5), (10, 3), (5, 3))


class _Doubt(NamedTuple):
    """A choice that differs from the hint."""

    moment: Moment
    weighing: Weighing
    all_seen: bool


def find_moments(
    track: Track, given: int, score: int, samples: int, report: Callable[[float], None]
) -> list[Moment]:
    """Up to three moments after the first `given` moves. `report` is told the share done."""
    doubts: list[_Doubt] = []
    positions = list(_choices(track, bisect_left(track.seqs, given)))
    positions = positions[:: len(positions) // _MOST_CHOICES + 1]
    parts = len(_HEATS) + 2
    for done, (at, memory) in enumerate(track.memories(positions), 1):
        if doubt := _doubt(track, at, memory):
            doubts.append(doubt)
        report(done / len(positions) / parts)
    for heat, (kept, weighings) in enumerate(_HEATS, 1):
        if len(doubts) > kept:
            for done, doubt in enumerate(doubts, 1):
                doubt.weighing.sample(max(weighings * samples // len(doubts), 2))
                report((heat + done / len(doubts)) / parts)
            doubts = sorted(doubts, key=lambda doubt: -doubt.weighing.gain)[:kept]
    found = []
    for done, (moment, weighing, all_seen) in enumerate(doubts, 1):
        weighing.start_again()
        weighing.sample(samples)
        # With no luck left, the run's own score shows what the move that was played could reach.
        if (
            weighing.gain > 0
            and weighing.clear
            and not (all_seen and weighing.other_score <= score)
        ):
            text = f"{moment.text} On average that scores about {round(weighing.gain)} more."
            found.append(moment.model_copy(update={"gain": round(weighing.gain, 1), "text": text}))
        report((parts - 1 + done / len(doubts)) / parts)
    # A move that was missed several times is one lesson.
    best = {moment.better.text: moment for moment in sorted(found, key=lambda moment: moment.gain)}
    top = sorted(best.values(), key=lambda moment: -moment.gain)[:MOST_MOMENTS]
    return sorted(top, key=lambda moment: moment.seq)


def _choices(track: Track, first: int) -> Iterator[int]:
    """The positions at which there was a choice that could cost something, each only once."""
    seen = set()
    for at in range(first, len(track.moves)):
        board, move = track.boards[at], track.moves[at]
        if not is_slide(track.game, move) and taking_back(board, move, track.boards[at + 1]):
            continue
        sliding = at > first and is_slide(track.game, track.moves[at - 1])
        if not sliding and len(board.legal()) > 1 and (name := table(board)) not in seen:
            seen.add(name)
            yield at


def _doubt(track: Track, at: int, memory: Memory) -> _Doubt | None:
    game, seq = track.game, track.seqs[at]
    board = memory.guess(Random(seq))
    advice, played = game.advise(board.view()), choice(game, track.moves[at:])
    if advice is None or played == advice.moves:
        return None
    ways = turn(game, board, played), turn(game, board, advice.moves)
    if len({table(end) for way in ways if (end := after(board, way))}) == 1:
        return None
    step = first_step(game, board, played)
    text = f"Move {track.number(at)} was to {told(game, board, played)}. {advice.why}"
    better = first_step(game, board, advice.moves)
    if "(" in better.text:
        # The hint names only cards, and here that could mean two moves.
        text += f" That is, {told(game, board, advice.moves)}."
    moment = Moment(seq=seq, played=step, better=better, gain=0, text=text)
    return _Doubt(moment, Weighing(game, memory, *ways, name=f"moment:{seq}"), memory.unseen <= 1)
