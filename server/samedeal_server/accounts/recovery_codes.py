"""One-time codes that let a player back in: their own, and an operator's."""

from samedeal_protocol import pasted
from samedeal_server.ids import new_code
from samedeal_server.players.tokens import token_hash


def new_recovery_code() -> str:
    """It has 84 random bits, so it needs no slow hash and no limit on guesses."""
    return "-".join(new_code(5) for _ in range(4))


def code_hash(text: str) -> str:
    return token_hash(pasted.recovery_code(text))
