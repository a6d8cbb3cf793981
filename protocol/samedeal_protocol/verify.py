"""Checking a replay file offline, with nothing but the rules."""

import json
import unicodedata
from contextlib import suppress

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from .games import UNDO, Game, MoveError, Run, UnknownGame, commitment, get_game
from .games.board import quoted
from .messages import Record, RunRecord
from .messages.fields import NAME_LENGTH
from .messages.results import RECORD_VERSION
from .modes import Flag, has_flag
from .printable import plain
from .standings import places

__all__ = ["VerifyError", "load_record", "verify"]

_OUTCOMES_OF_THE_RULES = ("cleared", "stuck", "move_limit")


class VerifyError(ValueError):
    """The file is not a replay, or the replay doesn't hold. The message says where."""


def load_record(data: bytes) -> Record:
    """Read a record, or a whole `replay` frame, saved as UTF-8, UTF-16 or UTF-32."""
    try:
        found = json.loads(data, parse_float=_number)
    except UnicodeDecodeError:
        raise VerifyError("This is not a replay: it is not UTF-8, UTF-16 or UTF-32 text.") from None
    except json.JSONDecodeError as error:
        rest = error.doc[error.pos :].partition("\n")[0]
        seen = f", at {quoted(rest)}" if rest else ", where the text ends"
        cause = f"{error}{seen}" if error.doc.strip() else "the file is empty"
        raise VerifyError(f"This is not a replay: its JSON is broken ({cause}).") from None
    except (ValueError, RecursionError) as error:
        raise VerifyError(f"This is not a replay: its JSON is broken ({error}).") from None
    if isinstance(found, dict) and found.get("type") == "replay":
        found = found.get("record")
    if not isinstance(found, dict) or "version" not in found:
        raise VerifyError("This is not a replay: it holds no record with a version.")
    # Before the fields, which another version is free to change.
    if isinstance(found["version"], int):
        _check_version(found["version"])
    try:
        record = Record.model_validate(found)
    except ValidationError as error:
        raise VerifyError(f"This is not a whole replay: {_explain(error.errors()[0])}.") from None
    return _with_committed_seed(record)


def _number(text: str) -> int | float:
    """In JSON, 1.0 is the integer 1."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _explain(error: ErrorDetails) -> str:
    problem = f"{'.'.join(map(str, error['loc']))}: {error['msg']}"
    value = error["input"]
    if not error["type"].endswith("_type") or isinstance(value, dict | list):
        return problem
    found = f"the text {quoted(value)}" if isinstance(value, str) else json.dumps(value)[:40]
    return f"{problem}, not {found}"


def _with_committed_seed(record: Record) -> Record:
    """Some programs save ë as e and an accent, or the reverse. The commitment says which it was."""
    with suppress(UnicodeEncodeError):
        for form in "NFC", "NFD":
            seed = unicodedata.normalize(form, record.seed)
            if commitment(record.game, seed) == record.commitment:
                return record.model_copy(update={"seed": seed})
    return record


def verify(record: Record) -> None:
    """Replay the whole record, and raise `VerifyError` at the first thing that doesn't hold."""
    _check_version(record.version)
    try:
        game = get_game(record.game)
        promised = commitment(game.id, record.seed)
    except UnknownGame as error:
        raise VerifyError(f"{error} A newer Samedeal may know it.") from None
    except UnicodeEncodeError:
        raise VerifyError("The seed is not valid Unicode text.") from None
    if promised != record.commitment:
        raise VerifyError(
            f"The seed is not the one committed to: its commitment would be {promised}."
        )
    if not record.runs:
        raise VerifyError("The record has no runs.")
    for number, run in enumerate(record.runs, start=1):
        _check_run(game, record, run, _name(number, run))
    _check_standings(record.runs)
    _check_solution(game, record)


def _check_version(version: object) -> None:
    if version != RECORD_VERSION:
        newer = isinstance(version, int) and version > RECORD_VERSION
        raise VerifyError(
            f"This replay has version {quoted(version)}, and this Samedeal reads version "
            f"{RECORD_VERSION}." + (" Upgrade to check it." if newer else "")
        )


def _name(number: int, run: RunRecord) -> str:
    return f"Run {number} ('{plain(run.player.name[:NAME_LENGTH])}')"


def _check_run(game: Game, record: Record, claim: RunRecord, name: str) -> None:
    if len(claim.times_ms) != len(claim.moves):
        raise VerifyError(
            f"{name}: it has {len(claim.moves)} moves but {len(claim.times_ms)} times."
        )
    run = Run(game, record.seed)
    may_undo = has_flag(record.mode, Flag.UNDO)
    last_ms = scored_ms = 0
    for number, (move, time_ms) in enumerate(zip(claim.moves, claim.times_ms, strict=True), 1):
        where = f"{name}, move {number}"
        if time_ms < last_ms:
            raise VerifyError(f"{where}: its time goes back, from {last_ms} to {time_ms} ms.")
        if record.time_limit_ms is not None and time_ms > record.time_limit_ms:
            raise VerifyError(
                f"{where}: at {time_ms} ms, the clock of {record.time_limit_ms} ms had run out."
            )
        if move == UNDO and not may_undo:
            raise VerifyError(f"{where}: undo is allowed only in practice.")
        last_ms, score = time_ms, run.score
        try:
            if move == UNDO:
                run.undo()
            else:
                run.play(move)
        except MoveError as error:
            raise VerifyError(f"{where}: {error}") from None
        if run.score > score:
            scored_ms = time_ms
    if claim.score != run.score:
        raise VerifyError(f"{name}: its score is {claim.score}, but its moves make {run.score}.")
    if claim.time_ms != scored_ms:
        raise VerifyError(
            f"{name}: its time is {claim.time_ms} ms, but it reached its score at {scored_ms} ms."
        )
    _check_outcome(claim.outcome, run.outcome, name, may_undo=may_undo)


def _check_outcome(claimed: str, by_rules: str | None, name: str, *, may_undo: bool) -> None:
    # With undo, a stuck board is not the end: the run lasts until it is stopped.
    could_go_on = by_rules is None or (may_undo and by_rules == "stuck")
    if claimed != by_rules and (claimed in _OUTCOMES_OF_THE_RULES or not could_go_on):
        board = f"end as {by_rules!r}" if by_rules else "leave a board that can be played on"
        raise VerifyError(f"{name}: its outcome is {quoted(claimed)}, but its moves {board}.")


def _check_standings(runs: list[RunRecord]) -> None:
    earned = places([(run.score, run.time_ms) for run in runs])
    cleared = any(run.outcome == "cleared" for run in runs)
    players = set()
    for number, (run, place) in enumerate(zip(runs, earned, strict=True), start=1):
        name = _name(number, run)
        if run.place != place:
            raise VerifyError(f"{name}: its place is {run.place}, but the results make it {place}.")
        if number > 1 and place < earned[number - 2]:
            raise VerifyError(f"{name}: it is listed after a run that it beat.")
        # A ghost may have been beaten in the race where it was recorded.
        if run.outcome == "beaten" and not cleared and not run.player.ghost:
            raise VerifyError(f"{name}: its outcome is 'beaten', but no run cleared the board.")
        if run.player.id in players:
            raise VerifyError(f"{name}: that player has another run in this race.")
        players.add(run.player.id)


def _check_solution(game: Game, record: Record) -> None:
    if record.solution is None:
        if record.chosen_seed is False or has_flag(record.mode, Flag.PROVED):
            raise VerifyError("The winning line is missing, though the server chose this deal.")
        return
    board = game.deal(record.seed)
    for number, move in enumerate(record.solution, start=1):
        try:
            board.play(move)
        except MoveError as error:
            raise VerifyError(f"The winning line, move {number}: {error}") from None
    if not board.won:
        raise VerifyError(
            f"The winning line doesn't win: it gets {board.score} of {game.cards} cards home."
        )
