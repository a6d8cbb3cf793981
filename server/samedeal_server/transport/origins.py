"""Which pages may open a websocket. A browser names its page's origin; other clients name none."""

from urllib.parse import urlsplit

from websockets.typing import Origin

from samedeal_server.errors import StartupError

__all__ = ["allowed_origins"]

_USUAL_PORTS = {"http": 80, "https": 443}


def allowed_origins(given: str) -> list[Origin | None] | None:
    """The operator's list as `websockets` takes it, or None if any origin is allowed."""
    entries = given.replace(",", " ").split()
    return [None, *map(_origin, entries)] if entries else None


def _origin(entry: str) -> Origin:
    """As a browser writes it. The path of a pasted address is no part of that."""
    try:
        url = urlsplit(entry)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError:
        host = ""
    if not host or not url.scheme or "*" in host:
        raise StartupError(
            f"--allowed-origins holds {entry!r}, which isn't one site's address such as "
            "https://cards.example.org."
        )
    origin = f"{url.scheme}://{f'[{host}]' if ':' in host else host}"
    return Origin(origin if port in (None, _USUAL_PORTS.get(url.scheme)) else f"{origin}:{port}")
