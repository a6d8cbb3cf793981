"""The protocol's schema and AsyncAPI document, open to pages on any origin."""

import json
from functools import cache

from fastapi import APIRouter, Request, Response

from samedeal_server.api.http.responses import Document

__all__ = ["router"]

router = APIRouter(include_in_schema=False)


@router.get("/schema.json")
@router.get("/asyncapi.json")
async def specification(request: Request) -> Response:
    response = _document(request.scope["route"].path).response(request.headers)
    response.headers["Access-Control-Allow-Origin"] = "*"
    return response


@cache
def _document(path: str) -> Document:
    # Most nodes are never asked, and needn't pay for generating it at start.
    from samedeal_protocol import spec

    content = spec.schema() if path == "/schema.json" else spec.asyncapi()
    text = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    return Document("application/json", text.encode())
