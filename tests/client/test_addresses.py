import re
from pathlib import Path

import pytest

from samedeal_client import BadAddress
from samedeal_client.address import parse_address, parse_addresses

MANUAL = (Path(__file__).parents[2] / "docs/clients/library.md").read_text(encoding="utf-8")
DOCUMENTED = re.findall(r"^\| `(\S+)` \| `(wss?://\S+)` \|$", MANUAL, re.MULTILINE)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        *DOCUMENTED,
        (" LOCALHOST:9000/ ", "ws://localhost:9000/ws"),
        ("HTTP://127.0.0.1:8765/#/room/ABCDEF", "ws://127.0.0.1:8765/ws"),
        ("http://host:8765/index.html?room=1", "ws://host:8765/ws"),
        ("wss://host/ws/", "wss://host/ws"),
        ("host:8765/ws", "ws://host:8765/ws"),
        ("[::1]", "ws://[::1]:8765/ws"),
        ("[2001:db8::1]:80", "ws://[2001:db8::1]/ws"),
        ("<https://host/cards/>.", "wss://host/cards/ws"),
        ("“host:9000”", "ws://host:9000/ws"),
        ("Come to [the club](http://[::1]:9000/).", "ws://[::1]:9000/ws"),
        ("Hi, join https://host/cards/room/ABCDEF!", "wss://host/cards/ws"),
        ("club.example:8000/watch/room/ABCDEF", "ws://club.example:8000/ws"),
        ("http://[::1]:8000/boards?game=bobby", "ws://[::1]:8000/ws"),
        ("https://host/race", "wss://host/race/ws"),
        ("https://host/daily/", "wss://host/daily/ws"),
        ("https://host/race/room/ABCDEF", "wss://host/race/ws"),
        ("Hi, join https://host/cards/?utm=1#/room/ABCDEF!", "wss://host/cards/ws"),
        ("\u200ehost：9000", "ws://host:9000/ws"),
        ("bücher.example", "ws://xn--bcher-kva.example:8765/ws"),
    ],
)
def test_an_address_works_as_people_type_it(typed, url):
    assert [address.socket_url for address in parse_addresses(typed)] == [url]


def test_the_manual_has_its_table_of_addresses():
    assert len(DOCUMENTED) >= 7


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "empty"),
        ("ftp://host", "scheme"),
        ("host:port", "port"),
        ("host:70000", "port"),
        ("host:0", "port"),
        ("http://", "no host"),
        (":8765", "no host"),
        ("two words", "no host can"),
        ("a..b", "no host can"),
        ("me@host", "user"),
        ("[::1", "IPv6"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(typed, cause):
    with pytest.raises(BadAddress, match=cause):
        parse_addresses(typed)


def test_several_addresses_come_as_a_list_or_with_commas():
    assert parse_addresses("a:1, b:2,") == parse_addresses(["a:1", "b:2"])


def test_loopback_is_recognised():
    assert all(parse_address(a).loopback for a in ("localhost", "127.0.0.2", "::1", "a.localhost"))
    assert not any(parse_address(a).loopback for a in ("localhost.example", "192.0.2.1"))
