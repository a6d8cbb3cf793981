"""Routes about the node itself: its health, its metrics and its websocket."""

from collections.abc import Callable, Sequence
from http import HTTPStatus

from fastapi import APIRouter, Request, Response

from samedeal_server.api.http.responses import sentence

__all__ = ["router"]

METRICS = "text/plain; version=0.0.4; charset=utf-8"


def router(problems: Callable[[], Sequence[str]], metrics: Callable[[], bytes]) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    @routes.get("/healthz")
    async def health() -> Response:
        if found := problems():
            return sentence(HTTPStatus.SERVICE_UNAVAILABLE, "\n".join(found))
        return sentence(HTTPStatus.OK, "Ready to play.")

    @routes.get("/metrics")
    async def exposition(request: Request) -> Response:
        # A proxy hides this path by its spelling, so no other spelling of it may work.
        if request.scope["raw_path"] != b"/metrics":
            return sentence(HTTPStatus.NOT_FOUND, "There is no such page.")
        return Response(metrics(), headers={"Cache-Control": "no-store"}, media_type=METRICS)

    @routes.get("/ws")
    async def websocket_without_upgrade() -> Response:
        text = "This is Samedeal's websocket. Open it with a websocket client, or play at /."
        return sentence(HTTPStatus.UPGRADE_REQUIRED, text, {"Upgrade": "websocket"})

    return routes
