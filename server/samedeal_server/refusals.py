"""Saying no to a request."""

from typing import Any

from samedeal_protocol.messages import ErrorCode


class Refusal(Exception):
    """A request was turned down and changed nothing. The client gets it as an `error`.

    `reason` and `facts` come from a script, for callers that act on a particular refusal.
    """

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        *,
        race: str | None = None,
        seq: int | None = None,
        retry_at: int | None = None,
        reason: str | None = None,
        facts: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.race = race
        self.seq = seq
        self.retry_at = retry_at
        self.reason = reason
        self.facts = facts or {}
