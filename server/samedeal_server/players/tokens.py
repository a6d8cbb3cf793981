"""The secret that a player comes back with."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_hex(24)


def token_hash(token: str) -> str:
    """A token has 192 random bits, so one fast hash is enough to store it."""
    return hashlib.sha256(token.encode()).hexdigest()
