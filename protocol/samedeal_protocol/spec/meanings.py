"""What each error code, close code and outcome means, and what a client should do about it."""

from ..messages import CloseCode, ErrorCode, Outcome

ERRORS = {
    ErrorCode.BAD_MESSAGE: (
        "The frame is no valid request: broken JSON, a binary frame, an unknown type, game, "
        "board or level, a missing or mistyped field, or a move in no known notation.",
        "Correct the request.",
    ),
    ErrorCode.UNSUPPORTED_PROTOCOL: (
        "`hello` named a version that this server doesn't speak.",
        "Send `protocol: 1`.",
    ),
    ErrorCode.HELLO_REQUIRED: (
        "The request needs a player, and this connection has none yet.",
        "Send `hello` first.",
    ),
    ErrorCode.BAD_TOKEN: (
        "This server has no player with that token, or the token has been signed out.",
        "Check the address. Then `sign_in`, or start afresh by `hello` without a token.",
    ),
    ErrorCode.BAD_CREDENTIALS: (
        "The handle or the password is wrong, or the recovery code is wrong, used or expired.",
        "Ask the player again. Don't retry by yourself: wrong passwords are counted.",
    ),
    ErrorCode.HANDLE_TAKEN: (
        "The handle is reserved, or is another account's up to letter case and look-alikes.",
        "Ask the player for another.",
    ),
    ErrorCode.INVITE_REQUIRED: (
        "The server is private, and a new player's `invite` is missing or wrong.",
        "Ask its operator for the key.",
    ),
    ErrorCode.BANNED: ("The operator has banned this player.", "Don't reconnect."),
    ErrorCode.SEAT_TAKEN: (
        "`hello` had `take_over: false`, and the player is connected from another client.",
        "Send `identify` to look on, or `hello` without it to take over.",
    ),
    ErrorCode.BUSY: (
        "You have an unfinished run, or you wait in a queue or a room.",
        "Finish or `stop` the run, or send `leave_queue` or `leave_room`.",
    ),
    ErrorCode.NOT_FOUND: (
        "There is no such race, room, event, series, player or daily, or the race is not yours.",
        "Check the id. If it was your own race, a failover lost it: start another.",
    ),
    ErrorCode.NOT_ALLOWED: (
        "The request doesn't apply here, such as `undo` in a race or `start_room` by a non-host.",
        "Show `message`.",
    ),
    ErrorCode.ROOM_FULL: ("Every seat in the room is taken.", "Send `watch_room`, or try later."),
    ErrorCode.NOT_STARTED: ("The race is still counting down.", "Wait for `board`."),
    ErrorCode.BAD_SEQ: (
        "`seq` isn't one more than the stored one, which the error carries.",
        "Send `sync` and go on from its `board`.",
    ),
    ErrorCode.ILLEGAL_MOVE: ("The rules refuse the move.", "Pick a move from `legal`."),
    ErrorCode.RUN_OVER: (
        "Your run has ended, perhaps while the request was on its way.",
        "Wait for `race_end`.",
    ),
    ErrorCode.ALREADY_PLAYED: (
        "You have had your attempt at today's daily.",
        "`get_daily` gives your result and when the next one opens.",
    ),
    ErrorCode.NOT_REVEALED: (
        "The deal is still secret: its race is under way, or its daily is open.",
        "Ask again when it has ended.",
    ),
    ErrorCode.RATE_LIMITED: (
        "A quota is used up, or there were too many wrong codes, keys or passwords, or no-shows.",
        "Wait until `retry_at`.",
    ),
    ErrorCode.UNAVAILABLE: (
        "The server can't reach its store, or has no proved deal ready. The request may or may "
        "not have taken effect.",
        "Pause and try again, with `sync` first for a move. After 10 s of this, reconnect.",
    ),
    ErrorCode.ANALYSIS_FAILED: (
        "The analysis of this run failed, or took too long. Nothing else is affected.",
        "Tell the player. Asking again starts it afresh.",
    ),
}

CLOSES: dict[int, tuple[str, str]] = {
    CloseCode.NORMAL: ("An ordinary close.", "Reconnect if you didn't ask for it."),
    1002: ("A frame broke the rules of WebSocket.", "Mend the cause, then reconnect."),
    1006: (
        "There was no close frame: the network or the node failed, or the server cut a client "
        "that stopped reading or answering WebSocket pings.",
        "Reconnect after a pause.",
    ),
    1007: ("The reason in your close frame wasn't UTF-8.", "Mend the cause."),
    CloseCode.NOT_UTF8: ("A text frame wasn't UTF-8.", "Mend the cause, then reconnect."),
    CloseCode.POLICY: (
        "The client passed a limit, such as the time to its first message. The reason names it.",
        "Mend the cause, then reconnect.",
    ),
    CloseCode.TOO_BIG: ("A frame was over the size limit.", "Mend the cause, then reconnect."),
    CloseCode.SERVER_FAULT: ("Something failed in the server.", "Reconnect after a pause."),
    CloseCode.RESTARTING: (
        "The node is shutting down, or its store has lost track of this connection.",
        "Reconnect at once.",
    ),
    CloseCode.REPLACED: (
        "The same player has said `hello` on a newer connection.",
        "Don't reconnect, or the two will take turns to evict each other.",
    ),
    CloseCode.SIGNED_OUT: (
        "This connection's token has been signed out, or its player deleted.",
        "Reconnect. The token then gets `bad_token`.",
    ),
    CloseCode.BANNED: ("The operator has banned this player.", "Don't reconnect."),
}

OUTCOMES = {
    Outcome.CLEARED: "Every card is on the foundations.",
    Outcome.STUCK: "No move is legal.",
    Outcome.STOPPED: "The player sent `stop`, or left a practice run by starting something else.",
    Outcome.TIMEOUT: "The clock reached `ends_at`.",
    Outcome.ABSENT: "The player was away too long, or made no first move in a rated race in time.",
    Outcome.BEATEN: "In a race of two, the other run cleared. Never in an event's rounds.",
    Outcome.MOVE_LIMIT: "The run has as many moves as a run may have.",
    Outcome.VOIDED: "The race was called off, since the server's copy was damaged.",
}
