"""The move that let the win go, and whether the player could have known."""

from random import Random

from ..games import Game, Memory
from ..messages import TurningPoint
from .choices import Weighing, choice, turn
from .effort import Effort
from .last_win import LastWin
from .steps import first_step, told
from .track import Track, after

# The better move was there to be seen if it alone wins on this many of so many shuffles.
_SHUFFLES = 8
_WINS_ALONE = 5

_SIGHTS = {
    "all_seen": "Every card had been seen, so that could be worked out.",
    "seen": "The cards seen so far already favoured that.",
    "hindsight": "That shows only with hindsight: the cards seen so far didn't clearly favour it.",
}


def turning_point(track: Track, found: LastWin, effort: Effort) -> TurningPoint:
    """The move after `found.won`, set against the start of the line that wins from there."""
    game, at = track.game, found.won
    board, seq = track.boards[at], track.seqs[at]
    played, better = choice(game, track.moves[at:]), choice(game, found.line)
    memory = track.memory(at)
    # The last unseen card is known by elimination.
    if memory.unseen <= 1:
        sight = "all_seen"
    else:
        sight = "seen" if _favoured(game, memory, played, better, seq, effort) else "hindsight"
    return TurningPoint(
        seq=seq,
        played=first_step(game, board, played),
        better=first_step(game, board, better),
        verdict="lost" if found.lost == at + 1 else "unknown",
        sight=sight.removeprefix("all_"),
        text=(
            f"Move {track.number(at)} was to {told(game, board, played)}. "
            f"A way to win was to {told(game, board, better)}. {_SIGHTS[sight]}"
        ),
    )


def summary(track: Track, found: LastWin) -> str:
    last = len(track.moves)
    if track.boards[-1].won:
        return "This run cleared the board."
    if found.won == last:
        return "The deal could still be won when this run ended."
    if found.lost == 0:
        return "This deal can't be won, however it is played."
    if found.won < 0:
        return "No win was found for this deal, which doesn't prove that there is none."
    move = track.number(found.won)
    if found.lost == found.won + 1:
        return f"The deal could be won before move {move}, and not after it."
    text = f"The deal could be won before move {move}. No win was found after it"
    if found.lost > last:
        return f"{text}, though there may be one."
    return f"{text}, and after move {track.number(found.lost - 1)} there certainly was none."


def _favoured(
    game: Game, memory: Memory, played: list[str], better: list[str], seq: int, effort: Effort
) -> bool:
    """Whether the better move scores clearly more, or alone wins, on shuffles of the unseen."""
    rng = Random(seq)
    board = memory.guess(rng)
    ways = turn(game, board, played), turn(game, board, better)
    weighing = Weighing(game, memory, *ways, name=f"turning point:{seq}")
    weighing.sample(effort.samples)
    if weighing.clear:
        return weighing.gain > 0
    misses = 0
    for _ in range(_SHUFFLES):
        board = memory.guess(rng)
        ends = (after(board, way) for way in (better, played))
        verdicts = (game.judge(end, effort.positions).result for end in ends if end)
        misses += next(verdicts) != "won" or next(verdicts) != "lost"
        if misses > _SHUFFLES - _WINS_ALONE:
            return False
    return True
