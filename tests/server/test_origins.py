"""Which pages may open a websocket."""

import pytest
from websockets.exceptions import InvalidStatus

from samedeal_server.errors import StartupError
from samedeal_server.transport.origins import allowed_origins


async def test_any_page_may_connect_by_default(shared_server, wire):
    await (await wire(shared_server, origin="https://elsewhere.example")).hello()


async def test_an_operator_can_name_the_sites(start_server, wire):
    server = start_server(allowed_origins="https://cards.example, http://localhost:8765")
    for origin in "https://cards.example", "http://localhost:8765", None:
        await (await wire(server, origin=origin)).hello()
    for origin in "http://cards.example", "https://cards.example.org", "http://localhost", "null":
        with pytest.raises(InvalidStatus, match="403"):
            await wire(server, origin=origin)


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        (" HTTPS://Cards.Example:443/room/ABCDEF?x#y ,", "https://cards.example"),
        ("https://kärtchen.example/", "https://xn--krtchen-5wa.example"),
        ("http://[::1]:8765", "http://[::1]:8765"),
    ],
)
def test_a_pasted_address_stands_for_its_origin(given, origin):
    assert allowed_origins(given) == [None, origin]


@pytest.mark.parametrize("given", ["cards.example", "*", "https://*.example", "https://a:b"])
def test_what_is_no_origin_is_named(given):
    with pytest.raises(StartupError) as raised:
        allowed_origins(f"https://cards.example,{given}")
    assert f"--allowed-origins holds {given!r}" in str(raised.value)
