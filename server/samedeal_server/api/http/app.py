"""The FastAPI application: every router, and behind them the browser client's files."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from fastapi import APIRouter, FastAPI
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp

from samedeal_server.api.http import embeds, qr_code, specification, status
from samedeal_server.api.http.middleware import CommonRules
from samedeal_server.api.http.previews import Previews
from samedeal_server.api.http.web_client import WebClient

__all__ = ["create_app"]


def create_app(
    problems: Callable[[], Sequence[str]],
    metrics: Callable[[], bytes],
    routers: Iterable[APIRouter] = (),
    web: Path | None = None,
    previews: Previews | None = None,
    api: ASGIApp | None = None,
) -> FastAPI:
    """`problems` says in sentences why the node can't play, and is empty if it can.

    Routes run on the loop that serves moves, so each is `async def` and does little work.
    `request.client.host` is the client's address, as the per-address caps count it.
    """
    app = FastAPI(openapi_url=None)
    own = status.router(problems, metrics), specification.router, qr_code.router, embeds.router
    for router in *own, *routers:
        app.include_router(router)
    if api:
        app.mount("/api", api)
    app.mount("/", WebClient(web, previews))
    # Never in a thread, where `Paced` couldn't charge an address for the time.
    app.add_middleware(GZipMiddleware, compresslevel=4, thread_minimum_size=sys.maxsize)
    app.add_middleware(CommonRules)
    return app
