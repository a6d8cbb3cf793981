"""What the port answers besides websockets: the web client, health, metrics and the schemas."""

import gzip
import hashlib
import importlib.util
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from email.utils import formatdate
from http import HTTPStatus
from pathlib import Path

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

__all__ = ["Site", "path_of", "sentence"]

TEXT = "text/plain; charset=utf-8"
JSON = "application/json"
METRICS = "text/plain; version=0.0.4; charset=utf-8"

# Not `mimetypes`: it reads the machine's tables, and a wrong type stops a module from loading.
CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".ico": "image/x-icon",
    ".js": "text/javascript; charset=utf-8",
    ".json": JSON,
    ".mjs": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": TEXT,
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'; connect-src 'self'"
)

_HOST = re.compile(r"[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?")
_GZIP = re.compile(r"(^|,)\s*gzip\s*(?!\s*;\s*q=0(\.0*)?\s*(,|$))(;|,|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _File:
    content_type: str
    body: bytes
    gzipped: bytes
    tag: str

    @classmethod
    def of(cls, content_type: str, body: bytes) -> "_File":
        tag = f'"{hashlib.sha256(body).hexdigest()[:20]}"'
        return cls(content_type, body, gzip.compress(body, mtime=0), tag)

    def answer(self, asked: Headers) -> Response:
        # The tag is weak because the plain and the gzipped body share it.
        headers = {"ETag": f"W/{self.tag}", "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        if any(self.tag in tags or tags == "*" for tags in asked.get_all("If-None-Match")):
            return _response(HTTPStatus.NOT_MODIFIED, b"", headers)
        body = self.body
        accepted = ",".join(asked.get_all("Accept-Encoding"))
        if len(self.gzipped) < len(body) and _GZIP.search(accepted):
            body = self.gzipped
            headers["Content-Encoding"] = "gzip"
        return _response(HTTPStatus.OK, body, {"Content-Type": self.content_type, **headers})


class Site:
    """Answers a plain GET from memory. No request ever reaches the file system."""

    def __init__(
        self, healthy: Callable[[], bool], metrics: Callable[[], bytes], web: Path | None = None
    ) -> None:
        self._healthy = healthy
        self._metrics = metrics
        self._files = dict(_read(web or _web_client(), "/"))
        if "/index.html" in self._files:
            self._files["/"] = self._files["/index.html"]
        self._specifications: dict[str, _File] = {}

    def answer(self, request: Request) -> Response:
        path = path_of(request)
        if path == "/healthz":
            if self._healthy():
                return sentence(HTTPStatus.OK, "Ready to play.")
            return sentence(HTTPStatus.SERVICE_UNAVAILABLE, "Not ready to play.")
        if path == "/metrics":
            headers = {"Content-Type": METRICS, "Cache-Control": "no-store"}
            return _response(HTTPStatus.OK, self._metrics(), headers)
        if path in ("/asyncapi.json", "/schema.json"):
            response = self._specification(path).answer(request.headers)
            response.headers["Access-Control-Allow-Origin"] = "*"
            return response
        if path in self._files:
            response = self._files[path].answer(request.headers)
            response.headers["Content-Security-Policy"] = _policy(request.headers)
            response.headers["Referrer-Policy"] = "no-referrer"
            return response
        return sentence(
            HTTPStatus.NOT_FOUND, "Nothing is here. The game is at / and its websocket at /ws."
        )

    def _specification(self, path: str) -> _File:
        if path not in self._specifications:
            # Most nodes are never asked, and needn't pay for generating it at start.
            from samedeal_protocol import spec

            document = spec.schema() if path == "/schema.json" else spec.asyncapi()
            text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
            self._specifications[path] = _File.of(JSON, text.encode())
        return self._specifications[path]


def path_of(request: Request) -> str:
    return request.path.partition("?")[0]


def sentence(status: HTTPStatus, text: str, headers: dict[str, str] | None = None) -> Response:
    """A response that a person can read."""
    plain = {"Content-Type": TEXT, "Cache-Control": "no-store"}
    return _response(status, f"{text}\n".encode(), plain | (headers or {}))


def _response(status: HTTPStatus, body: bytes, headers: dict[str, str]) -> Response:
    always = {
        "Date": formatdate(usegmt=True),
        "Connection": "close",
        "X-Content-Type-Options": "nosniff",
    }
    if status is not HTTPStatus.NOT_MODIFIED:
        always["Content-Length"] = str(len(body))
    return Response(status.value, status.phrase, Headers(always | headers), body)


def _policy(asked: Headers) -> str:
    # Older Safari doesn't count the page's own websocket as 'self'.
    host = ",".join(asked.get_all("Host"))
    return f"{POLICY} ws://{host} wss://{host}" if _HOST.fullmatch(host) else POLICY


def _web_client() -> Path:
    # Finding a top-level package doesn't import it, so the server loads none of the client.
    spec = importlib.util.find_spec("samedeal_client")
    assert spec and spec.origin, "the client is installed with the server"
    return Path(spec.origin).with_name("web")


def _read(directory: Path, prefix: str) -> Iterator[tuple[str, _File]]:
    for entry in directory.glob("*"):
        if entry.name.startswith(".") or entry.name == "node_modules":
            continue
        if entry.is_dir():
            yield from _read(entry, f"{prefix}{entry.name}/")
        elif entry.suffix in CONTENT_TYPES:
            yield prefix + entry.name, _File.of(CONTENT_TYPES[entry.suffix], entry.read_bytes())
