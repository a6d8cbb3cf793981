"""The published transcripts are what a server says, frame for frame and field for field."""

import re

import pytest

from samedeal_protocol.games import commitment

from .pages import DOCS, blocks
from .recording import set_to_noon
from .transcript import frames, play

TITLES = re.findall(
    r"^## (.+)$", (DOCS / "clients/transcripts.md").read_text("utf-8"), re.MULTILINE
)
TRANSCRIPTS = dict(zip(TITLES, blocks("clients/transcripts.md", "transcript"), strict=True))


@pytest.mark.parametrize("title", TRANSCRIPTS)
async def test_a_transcript_replays(title, redis, start_server):
    set_to_noon(redis)
    await play(start_server().ws, TRANSCRIPTS[title], exact=True)


def test_the_race_shown_keeps_its_commitment():
    latest = {frame["type"]: frame for frame in frames(TRANSCRIPTS["A rated race"], "<")}
    assert commitment("bobby", latest["race_end"]["seed"]) == latest["race_start"]["commitment"]


@pytest.mark.parametrize(
    ("true", "false", "complaint"),
    [
        ('"stock":50', '"stock":49', "moved.stock is 50, not 49"),
        ('"w":["4H"]', '"w":["4S"]', "moved.piles.w is '4H', not '4S'"),
        (',"base":null', "", r"board also has \['base'\]"),
        ('"bad_seq"', '"busy"', "error.code is 'bad_seq', not 'busy'"),
        ('Ada   < {"type":"race_start"', "#", "another frame came first"),
        ("closed: 4001", "closed: 1012", "closed with 4001"),
    ],
)
async def test_a_wrong_transcript_is_caught(shared_server, true, false, complaint):
    assert true in TRANSCRIPTS["A resume"]
    with pytest.raises(AssertionError, match=complaint):
        await play(shared_server.ws, TRANSCRIPTS["A resume"].replace(true, false, 1), exact=True)
