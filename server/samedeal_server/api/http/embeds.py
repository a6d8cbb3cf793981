"""The two pages that another site may frame. They can only read, and hold no player's token."""

from fastapi import APIRouter, Request, Response

from samedeal_server.api.http.responses import Document

__all__ = ["router"]

# Unlike the site's own policy, it has no `frame-ancestors`.
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'self'; form-action 'none'"
_PAGE = """<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="robots" content="noindex">
    <base href="{root}" target="_blank">
    <title>Samedeal</title>
    <link rel="icon" href="icon.svg">
    <link rel="stylesheet" href="embed/embed.css">
    <script type="module" src="embed/embed.js"></script>
  </head>
  <body><main></main></body>
</html>
"""

router = APIRouter(include_in_schema=False)


@router.get("/embed/leaderboards/{game}/{board}")
@router.get("/embed/events/{event}")
async def embed(request: Request) -> Response:
    root = "../" * (request.scope["raw_path"].count(b"/") - 1)
    response = Document("text/html", _PAGE.format(root=root).encode()).response(request.headers)
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
