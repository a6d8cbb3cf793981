"""The pages of the browser client, whose paths the server answers and the clients link to."""

from urllib.parse import quote

#: Each is the first part of a path, as in `/room/CODE`. web/main.js says what each one shows.
#: A page whose address holds a secret has no path: it is named after a `#`, as in `/#/key/TOKEN`.
PAGES = frozenset(
    {
        "account",
        "analysis",
        "boards",
        "daily",
        "event",
        "ghost",
        "player",
        "queue",
        "race",
        "replay",
        "room",
        "rules",
        "sign-in",
        "watch",
    }
)


def link_to(server: str, *page: str) -> str:
    """`link_to("https://club.example", "room", code)` is a room's invitation."""
    return "/".join([server.rstrip("/"), *(quote(part, safe="") for part in page)])
