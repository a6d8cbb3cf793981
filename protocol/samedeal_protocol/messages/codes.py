"""The error codes, close codes and outcomes known today. Each set is open: more may come."""

from enum import IntEnum, StrEnum


class ErrorCode(StrEnum):
    BAD_MESSAGE = "bad_message"
    UNSUPPORTED_PROTOCOL = "unsupported_protocol"
    HELLO_REQUIRED = "hello_required"
    BAD_TOKEN = "bad_token"
    BAD_CREDENTIALS = "bad_credentials"
    HANDLE_TAKEN = "handle_taken"
    INVITE_REQUIRED = "invite_required"
    BANNED = "banned"
    SEAT_TAKEN = "seat_taken"
    BUSY = "busy"
    NOT_FOUND = "not_found"
    NOT_ALLOWED = "not_allowed"
    ROOM_FULL = "room_full"
    NOT_STARTED = "not_started"
    BAD_SEQ = "bad_seq"
    ILLEGAL_MOVE = "illegal_move"
    RUN_OVER = "run_over"
    ALREADY_PLAYED = "already_played"
    NOT_REVEALED = "not_revealed"
    RATE_LIMITED = "rate_limited"
    UNAVAILABLE = "unavailable"
    ANALYSIS_FAILED = "analysis_failed"


class CloseCode(IntEnum):
    """A client reconnects after any close but `REPLACED` and `BANNED`."""

    NORMAL = 1000
    NOT_UTF8 = 1007
    POLICY = 1008
    TOO_BIG = 1009
    SERVER_FAULT = 1011
    RESTARTING = 1012
    REPLACED = 4001
    SIGNED_OUT = 4002
    BANNED = 4003


class Outcome(StrEnum):
    CLEARED = "cleared"
    STUCK = "stuck"
    STOPPED = "stopped"
    TIMEOUT = "timeout"
    ABSENT = "absent"
    BEATEN = "beaten"
    MOVE_LIMIT = "move_limit"
    VOIDED = "voided"
