"""What holds for every route, so that no router has to see to it."""

import re
from http import HTTPStatus

import structlog
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samedeal_server.api.http.responses import sentence

__all__ = ["CommonRules"]

_GZIP = re.compile(r"(^|,)\s*gzip\s*(?!\s*;\s*q=0(\.0*)?\s*(,|$))(;|,|$)", re.IGNORECASE)

log = structlog.get_logger()


class CommonRules:
    """HEAD works wherever GET does, browsers guess no types, and a failure is a logged 500.

    No site may frame a response unless its own policy allows it.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "HEAD":
            # A copy, since uvicorn reads the original to leave out the body.
            scope = {**scope, "method": "GET"}
        # No mounted application would be given a path with a line break in it.
        scope["path"] = scope["path"].replace("\n", " ")
        # Starlette's compression only looks for the letters "gzip", and finds them in "gzip;q=0".
        headers = MutableHeaders(scope=scope)
        accepted = ",".join(headers.getlist("Accept-Encoding"))
        headers["Accept-Encoding"] = "gzip" if _GZIP.search(accepted) else "identity"
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                sent = MutableHeaders(scope=message)
                sent["X-Content-Type-Options"] = "nosniff"
                sent.setdefault("Content-Security-Policy", "frame-ancestors 'none'")
            await send(message)

        try:
            await self._app(scope, receive, send_with_headers)
        except Exception:
            if started:
                raise  # uvicorn logs it, and cuts the unfinished response.
            log.exception("an HTTP request failed")
            failure = sentence(HTTPStatus.INTERNAL_SERVER_ERROR, "The server failed; see its log.")
            await failure(scope, receive, send_with_headers)
