"""Codes, ids, tokens and keys, as chat programs and keyboards deliver them."""

import pytest

from samedeal_protocol import pasted
from samedeal_protocol.messages import JoinRoom, WatchRoom

SITE = "https://club.example/cards/"
WRAPPINGS = [
    "{}",
    " {}.\r\n",
    "<{}>",
    "“{}”,",
    "«\u00a0{}\u00a0»",
    "({})!",
    "**{}**",
    "`{}`",
    "\ufeff\u202a{}\u202c\u200b",
    "Here it is: {}。",
]
LINK_WRAPPINGS = [
    *WRAPPINGS,
    "Race me at {} tonight, or else!",
    "[a race]({})",
    "[{0}]({0})",
    "<{}|a race>",
    "{}/",
    "{}?fbclid=x",
]
KINDS = [
    (pasted.room_code, "ACE347", ["room/{}", "watch/room/{}"]),
    (pasted.race_id, "fxmr9vf78e7k", ["replay/{}", "watch/race/{}", "ghost/{}/player"]),
    (pasted.token, "ab12" * 12, ["key/{}"]),
]


@pytest.mark.parametrize(("read", "clean", "pages"), KINDS)
def test_whatever_is_wrapped_around_it_is_dropped(read, clean, pages):
    for wrapping in WRAPPINGS:
        assert read(wrapping.format(clean)) == clean, wrapping
        assert read(wrapping.format(clean.capitalize())) == clean, wrapping
    for page in pages:
        with_path = [] if read is pasted.token else [SITE]
        for start in (*with_path, f"{SITE}#/", f"{SITE}%23/", f"{SITE}?from=chat#/"):
            for wrapping in LINK_WRAPPINGS:
                text = wrapping.format(start + page.format(clean))
                assert (read(text), pasted.page_link(text).server) == (clean, SITE), text


@pytest.mark.parametrize(
    "typed", ["ace 347", "ACE–347.", "ＡＣＥ３４７", "асе347", f"{SITE}#/room/ACE347."]
)
def test_a_request_takes_a_code_as_it_is_typed(typed):
    assert JoinRoom(code=typed).code == WatchRoom(code=typed).code == "ACE347"


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("“open sesame”.", "open sesame"),
        ("let me in! ", "let me in!"),
        (f"{SITE}#/invite/let%20me%20in!.", "let me in!"),
        (f"<{SITE}#/invite/Club%2F26%3Fx%231>", "Club/26?x#1"),
    ],
)
def test_an_invite_key_is_among_the_readings(typed, key):
    assert key in pasted.invite_keys(typed)
    assert pasted.invite_keys(key)[0] == key
