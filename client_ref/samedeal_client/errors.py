"""Everything that the library raises."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from pydantic import ValidationError

from samedeal_protocol.messages import Error, ErrorCode, Message

P = ParamSpec("P")
M = TypeVar("M", bound=Message)


class SamedealError(Exception):
    """The base of the library's errors. `code` names the kind, and `str()` the cause."""

    code: str = "error"


class BadAddress(SamedealError, ValueError):
    """The text is not a server's address."""

    code = "bad_address"


class Withdrawn(SamedealError):
    """What was being waited for has been called off: the queue, the room or the watch was left."""

    code = "withdrawn"


class Disconnected(SamedealError):
    """The client is closed for good."""

    code = "disconnected"


class Unreachable(Disconnected):
    """No server answered at first, or none came back in time."""

    code = "unreachable"


class Replaced(Disconnected):
    """The same player has connected from somewhere else, and that connection has the seat."""

    code = "replaced"


class Refused(SamedealError):
    """The server said no. A code that this version doesn't know raises this class itself."""

    #: With `RateLimited`: when the request will be accepted, on the clock of `Client.now`.
    retry_at: int | None = None


class BadRequest(Refused, ValueError):
    code = ErrorCode.BAD_MESSAGE.value
    #: If the library refused a value itself: what is wrong with it, without the argument's name.
    cause: str | None = None


class UnsupportedProtocol(Refused):
    code = ErrorCode.UNSUPPORTED_PROTOCOL.value


class HelloRequired(Refused):
    code = ErrorCode.HELLO_REQUIRED.value


class BadToken(Refused):
    code = ErrorCode.BAD_TOKEN.value


class BadCredentials(Refused):
    code = ErrorCode.BAD_CREDENTIALS.value


class HandleTaken(Refused):
    code = ErrorCode.HANDLE_TAKEN.value


class InviteRequired(Refused):
    code = ErrorCode.INVITE_REQUIRED.value


class Banned(Refused):
    code = ErrorCode.BANNED.value


class SeatTaken(Refused):
    code = ErrorCode.SEAT_TAKEN.value


class Busy(Refused):
    code = ErrorCode.BUSY.value


class NotFound(Refused):
    code = ErrorCode.NOT_FOUND.value


class NotAllowed(Refused):
    code = ErrorCode.NOT_ALLOWED.value


class RoomFull(Refused):
    code = ErrorCode.ROOM_FULL.value


class NotStarted(Refused):
    code = ErrorCode.NOT_STARTED.value


class IllegalMove(Refused):
    code = ErrorCode.ILLEGAL_MOVE.value


class RunOver(Refused):
    code = ErrorCode.RUN_OVER.value


class AlreadyPlayed(Refused):
    code = ErrorCode.ALREADY_PLAYED.value


class NotRevealed(Refused):
    code = ErrorCode.NOT_REVEALED.value


class RateLimited(Refused):
    code = ErrorCode.RATE_LIMITED.value


class Unavailable(Refused):
    code = ErrorCode.UNAVAILABLE.value


class AnalysisFailed(Refused):
    code = ErrorCode.ANALYSIS_FAILED.value


_BY_CODE = {kind.code: kind for kind in Refused.__subclasses__()}


def refusal(error: Error) -> Refused:
    """The exception for a server's `error`."""
    refused = _BY_CODE.get(error.code, Refused)(error.message)
    refused.code = error.code
    refused.retry_at = error.retry_at
    return refused


def checked(kind: Callable[P, M], *args: P.args, **fields: P.kwargs) -> M:
    """Make a request from a caller's values, refusing bad ones as the server would."""
    try:
        return kind(*args, **fields)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise wrong_value(str(problem["loc"][0]), f"{cause[0].lower()}{cause[1:]}") from None


def wrong_value(argument: str, cause: str) -> BadRequest:
    refused = BadRequest(f"`{argument}` is wrong: {cause}.")
    refused.cause = cause
    return refused
