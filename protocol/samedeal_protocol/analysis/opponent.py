"""A run beside another on the same deal: where they parted, and who was quicker."""

from random import Random

from ..messages import Comparison, Moment, Parting, RunRecord
from .choices import Weighing, choice, is_slide, turn
from .steps import first_step, told
from .timing import clock, time_use
from .track import Track, table


def compare(
    track: Track, run: RunRecord, other: RunRecord, moments: list[Moment], samples: int
) -> Comparison:
    theirs = Track(track.game, track.seed, other.moves)
    return Comparison(
        player=other.player,
        score=other.score,
        parting=_parting(track, theirs, moments, samples),
        time=time_use(other),
        text=_pace(track, run, theirs, other),
    )


def _parting(track: Track, theirs: Track, moments: list[Moment], samples: int) -> Parting | None:
    """The last position that both runs had. Before it, they differed at most in their route."""
    game = track.game
    their_places = {table(board): at for at, board in enumerate(theirs.boards)}
    at = max(at for at, board in enumerate(track.boards) if table(board) in their_places)
    board = track.boards[at]
    their_at = their_places[table(board)]
    # A slide that both began is part of the choice that follows it.
    while at and their_at and is_slide(game, last := track.moves[at - 1]):
        if last != theirs.moves[their_at - 1]:
            break
        at, their_at, board = at - 1, their_at - 1, track.boards[at - 1]
    own, other = choice(game, track.moves[at:]), choice(game, theirs.moves[their_at:])
    if own == other:
        return None
    worth = 0.0
    if not own:
        next_move = told(game, board, other)
        text = f"The runs were level until this one ended. The opponent went on to {next_move}."
    elif not other:
        text = f"The runs were level until the opponent's ended, before move {track.number(at)}."
    else:
        # One choice has one figure: a moment may have weighed these very moves.
        step = first_step(game, board, other)
        gains = [each.gain for each in moments if (each.seq, each.better) == (track.seqs[at], step)]
        worth = (
            -gains[0] if gains and step.moves == other else _worth(track, at, own, other, samples)
        )
        text = (
            f"The runs parted at move {track.number(at)}, which was to {told(game, board, own)}. "
            f"The opponent chose to {told(game, board, other)}. {_verdict(worth)}"
        )
    return Parting(
        seq=track.seqs[at],
        opponent_seq=theirs.seqs[their_at],
        played=first_step(game, board, own) if own else None,
        opponent_played=first_step(game, board, other) if other else None,
        worth=worth,
        text=text,
    )


def _worth(track: Track, at: int, own: list[str], other: list[str], samples: int) -> float:
    game, memory, seq = track.game, track.memory(at), track.seqs[at]
    board = memory.guess(Random(seq))
    ways = turn(game, board, own), turn(game, board, other)
    weighing = Weighing(game, memory, *ways, name=f"parting:{seq}")
    weighing.sample(samples)
    return round(-weighing.gain, 1) if weighing.clear else 0.0


def _verdict(worth: float) -> str:
    if not worth:
        return "By the cards seen so far, neither was clearly better."
    whose = "this run's" if worth > 0 else "the opponent's"
    return f"By the cards seen so far, {whose} choice scores about {round(abs(worth))} more."


def _pace(track: Track, run: RunRecord, theirs: Track, other: RunRecord) -> str:
    """Who first reached the highest score that both did."""
    score = min(track.boards[-1].score, theirs.boards[-1].score)
    if score <= track.boards[0].score:
        return "One of the runs never scored, so their pace can't be compared."
    own_ms, their_ms = _time_to(score, track, run), _time_to(score, theirs, other)
    gap = clock(abs(own_ms - their_ms))
    if gap == clock(0):
        return f"Both runs reached {score} after {clock(own_ms)}."
    return (
        f"This run reached {score} after {clock(own_ms)}, {gap} "
        f"{'sooner' if own_ms < their_ms else 'later'} than the opponent's."
    )


def _time_to(score: int, track: Track, run: RunRecord) -> int:
    at = next(at for at, board in enumerate(track.boards) if board.score >= score)
    return run.times_ms[track.seqs[at - 1]]
