"""Saying no to a request."""

from typing import Any

from samedeal_protocol.games import GAMES, Game, UnknownGame, get_game
from samedeal_protocol.messages import ErrorCode
from samedeal_protocol.modes import MODES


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

    @property
    def is_stale(self) -> bool:
        """Whether the call rested on something that has changed since it was read."""
        return self.reason == "stale"


def known_game(game: str) -> Game:
    try:
        return get_game(game)
    except UnknownGame as error:
        raise Refusal(ErrorCode.BAD_MESSAGE, str(error)) from None


def release_has(game: str, mode: str) -> bool:
    return game in GAMES and mode in MODES


def check_release_has(game: str, mode: str) -> None:
    """Refuse a stored race that a later release made, in a game or mode that this one lacks."""
    if not release_has(game, mode):
        message = "This node doesn't have that race's game or mode yet: connect again."
        raise Refusal(ErrorCode.UNAVAILABLE, message)
