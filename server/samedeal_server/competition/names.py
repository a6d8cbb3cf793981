"""Ids, tokens and room codes."""

import hashlib
import secrets

# Letters and digits only, so that an id is safe in a key, a URL and a command line.
_ID_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"
# Without 0 O Q D, 1 I L, 2 Z, 5 S, 6 G, 8 B and U V, which are taken for one another.
CODE_ALPHABET = "ACEFHJKMNPRTWXY3479"


def new_id() -> str:
    return "".join(_ID_ALPHABET[byte % 32] for byte in secrets.token_bytes(12))


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(6))


def new_token() -> str:
    return secrets.token_hex(24)


def token_hash(token: str) -> str:
    """A token has 192 random bits, so one fast hash is enough to store it."""
    return hashlib.sha256(token.encode()).hexdigest()


def guest_name(player_id: str) -> str:
    return f"Guest {player_id[:4].upper()}"
