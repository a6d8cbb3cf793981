"""The browser client's files, and its document at the path of each page."""

import hashlib
import html
import importlib.util
import re
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from samedeal_protocol.pages import PAGES
from samedeal_protocol.pasted import unwrapped
from samedeal_server.api.http.first_load import STYLESHEET, FirstLoad
from samedeal_server.api.http.previews import SITE, Preview, Previews
from samedeal_server.api.http.responses import Document, sentence

__all__ = ["WebClient"]

# Only these are served. Not `mimetypes`: it reads the machine's tables, and a wrong type stops a
# module from loading.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".ico": "image/x-icon",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}

# The one inline script, in index.html, which adds the slash after a proxy's path.
_ADD_SLASH = "'sha256-3oLP79nhG9DuRkiDt5p87o4gLPlodsizyYywHO19FkA='"
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; "
    f"script-src 'self' {_ADD_SLASH}; "
    "form-action 'self'; frame-ancestors 'none'; connect-src 'self'"
)

_HOST = re.compile(r"[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?")
# The part of index.html that is true only of the home page.
_HOME_ONLY = re.compile(rb"<!-- home -->.*<!-- /home -->", re.DOTALL)
# Each file is also at /static/VERSION/PATH, where a browser may keep it without asking again.
_VERSIONED = re.compile(r"/static/([0-9a-f]+)(/.+\.(?:js|css))")
_KEEP = "public, max-age=31536000, immutable"


class WebClient(StaticFiles):
    """The files are read once, at start.

    A running node thus keeps its own release's client while a newer one is installed, and no
    request reaches the file system.
    """

    def __init__(self, directory: Path | None = None, previews: Previews | None = None) -> None:
        super().__init__()
        self._previews = previews
        self._files = dict(_read(directory or _installed_directory(), "/"))
        sources = {path: file.body for path, file in sorted(self._files.items())}
        self._version = hashlib.sha256(b"".join(sources.values())).hexdigest()[:12]
        first_load = FirstLoad(sources, f"static/{self._version}")
        self._document = cache(first_load.document)
        if "/index.html" in sources:
            home = Document("text/html", self._document(""))
            self._files |= {"/": home, "/index.html": home}
            self._files[STYLESHEET] = Document("text/css", first_load.stylesheet())

    async def get_response(self, path: str, scope: Scope) -> Response:
        asked, version = scope["raw_path"].decode(), None
        if versioned := _VERSIONED.fullmatch(asked):
            version, asked = versioned.groups()
        file = self._files.get(asked) or await self._page(scope)
        if file is None:
            text = "Nothing is here. The game is at / and its websocket at /ws."
            return sentence(HTTPStatus.NOT_FOUND, text)
        request_headers = Headers(scope=scope)
        response = file.response(request_headers)
        # During an upgrade, a page of another release gets this one's file, but mustn't keep it.
        if version == self._version:
            response.headers["Cache-Control"] = _KEEP
        # A module or a stylesheet is under its page's policies, and a first visit fetches dozens.
        if not versioned:
            response.headers["Content-Security-Policy"] = _policy(request_headers)
            response.headers["Referrer-Policy"] = "no-referrer"
        return response

    async def _page(self, scope: Scope) -> Document | None:
        parts = scope["raw_path"].decode().split("/")[1:]
        page = [word for part in parts if (word := unwrapped(unquote(part)))]
        if not (self._previews and parts[0] and page and page[0] in PAGES):
            return None
        request = Request(scope)
        assert request.client
        preview = await self._previews.describe(request.client.host, page, request.query_params)
        head = _head(preview, depth=len(parts) - 1).encode()
        return Document("text/html", _HOME_ONLY.sub(lambda _: head, self._document(page[0])))


def _head(preview: Preview, depth: int) -> str:
    """The base is relative, since only the browser knows under which path a proxy has the site."""
    title, description = map(html.escape, preview)
    return f"""<base href="./{"../" * depth}">
    <title>{title}{"" if preview == SITE else " · Samedeal"}</title>
    <meta name="description" content="{description}">
    <meta property="og:title" content="{title}">
    <meta property="og:description" content="{description}">
    <meta name="robots" content="noindex">"""


def _policy(request_headers: Headers) -> str:
    # Older Safari doesn't count the page's own websocket as 'self'.
    host = ",".join(request_headers.getlist("Host"))
    return f"{POLICY} ws://{host} wss://{host}" if _HOST.fullmatch(host) else POLICY


def _installed_directory() -> Path:
    # Finding a top-level package doesn't import it, so the server loads none of the client.
    spec = importlib.util.find_spec("samedeal_client")
    assert spec and spec.origin, "the client is installed with the server"
    return Path(spec.origin).with_name("web")


def _read(directory: Path, prefix: str) -> Iterator[tuple[str, Document]]:
    for entry in directory.glob("*"):
        if entry.name.startswith(".") or entry.name == "node_modules":
            continue
        if entry.is_dir():
            yield from _read(entry, f"{prefix}{entry.name}/")
        elif entry.suffix in MEDIA_TYPES:
            yield prefix + entry.name, Document(MEDIA_TYPES[entry.suffix], entry.read_bytes())
