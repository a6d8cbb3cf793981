"""Ids for players, races and nodes, and codes for people to type."""

import secrets

# Letters and digits only, so that an id is safe in a key, a URL and a command line.
_ID_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"
# Without 0 O Q D, 1 I L, 2 Z, 5 S, 6 G, 8 B and U V, which are taken for one another.
CODE_ALPHABET = "ACEFHJKMNPRTWXY3479"


def new_id() -> str:
    return "".join(_ID_ALPHABET[byte % 32] for byte in secrets.token_bytes(12))


def new_code(length: int = 6) -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))
