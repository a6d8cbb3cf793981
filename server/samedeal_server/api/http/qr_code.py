"""A link as a QR code. The page gives the link, since only it knows its address behind a proxy."""

import io
from functools import lru_cache
from http import HTTPStatus

import segno
from fastapi import APIRouter, Request, Response

from samedeal_server.api.http.responses import Document, sentence

__all__ = ["router"]

_LONGEST_LINK = 256

router = APIRouter(include_in_schema=False)


@router.get("/qr.svg")
async def qr_code(request: Request, link: str = "") -> Response:
    if not link.startswith(("http://", "https://")) or len(link.encode()) > _LONGEST_LINK:
        text = f"`link` must be an http or https address of at most {_LONGEST_LINK} bytes."
        return sentence(HTTPStatus.BAD_REQUEST, text)
    return _drawn(link).response(request.headers)


@lru_cache(maxsize=64)
def _drawn(link: str) -> Document:
    image = io.BytesIO()
    # Any mask scans, and choosing the best would take most of the time.
    code = segno.make_qr(link, error="m", mask=2)
    code.save(image, kind="svg", light="#fff", omitsize=True)
    return Document("image/svg+xml", image.getvalue())
