"""The QR code of a room's link."""

import io
from urllib.parse import urlencode

import pytest
import segno

pytestmark = pytest.mark.lowest_versions


def test_a_link_is_drawn_and_anything_else_is_refused(shared_server):
    link = "https://cards.example/club/#/room/K7QX3M"
    expected = io.BytesIO()
    segno.make_qr(link, error="m", mask=2).save(expected, kind="svg", light="#fff", omitsize=True)
    assert shared_server.get(f"/qr.svg?{urlencode({'link': link})}") == (
        200,
        expected.getvalue().decode(),
    )
    for wrong in "", "K7QX3M", link + "x" * 256:
        status, text = shared_server.get(f"/qr.svg?{urlencode({'link': wrong})}")
        assert status == 400 and "256 bytes" in text
