"""Responses that several routes give."""

import hashlib
from collections.abc import Mapping
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import NotModifiedResponse, StaticFiles

__all__ = ["Document", "sentence"]

_is_not_modified = StaticFiles().is_not_modified


def sentence(status: HTTPStatus, text: str, headers: Mapping[str, str] | None = None) -> Response:
    """A response that a person can read."""
    return PlainTextResponse(f"{text}\n", status, {"Cache-Control": "no-store", **(headers or {})})


class Document:
    """A body held in memory. Its ETag comes from its content, and so is the same on every node."""

    def __init__(self, media_type: str, body: bytes) -> None:
        self._media_type = media_type
        self.body = body
        self._tag = f'"{hashlib.sha256(body).hexdigest()[:20]}"'

    def response(self, request_headers: Headers) -> Response:
        """The body, or 304 if the client has it."""
        # The tag is weak because the plain and the gzipped body share it.
        headers = {"ETag": f"W/{self._tag}", "Cache-Control": "no-cache"}
        if _is_not_modified(Headers({"ETag": self._tag}), request_headers):
            return NotModifiedResponse(Headers(headers | {"Vary": "Accept-Encoding"}))
        return Response(self.body, headers=headers, media_type=self._media_type)
