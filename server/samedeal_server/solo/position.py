"""The position that a `practice_from` names."""

from samedeal_protocol import messages as m
from samedeal_protocol.games import MOVE_LIMIT
from samedeal_server.analysis.cache import Cache, RunId
from samedeal_server.races.records import run_of
from samedeal_server.refusals import Refusal


async def moves_up_to(ask: m.PracticeFrom, record: m.Record, analyses: Cache) -> list[str]:
    moves = run_of(record, ask.player).moves
    if ask.seq > len(moves):
        message = f"That run has {len(moves)} moves, so `seq` can't be {ask.seq}."
        raise Refusal(m.ErrorCode.BAD_MESSAGE, message)
    moves = moves[: ask.seq]
    if ask.line_moves:
        moves += await _start_of_line(ask, RunId.of(record, ask.player), analyses)
    if len(moves) >= MOVE_LIMIT:
        message = f"No move can follow that one: a run may have {MOVE_LIMIT:,}."
        raise Refusal(m.ErrorCode.NOT_ALLOWED, message)
    return moves


async def _start_of_line(ask: m.PracticeFrom, run: RunId, analyses: Cache) -> list[str]:
    """The line is named and not sent, since a long one wouldn't fit in a client's frame."""
    analysis = (await analyses.read(run)).analysis
    if analysis is None:
        raise Refusal(m.ErrorCode.NOT_FOUND, "Ask for that run's analysis first.")
    if analysis.line is None:
        raise Refusal(m.ErrorCode.NOT_FOUND, "That run's analysis has no winning line.")
    if ask.seq != analysis.winnable_until or (ask.line_moves or 0) > len(analysis.line):
        message = (
            f"The winning line starts at `seq` {analysis.winnable_until}, "
            f"and has {len(analysis.line)} moves."
        )
        raise Refusal(m.ErrorCode.BAD_MESSAGE, message)
    return analysis.line[: ask.line_moves]
