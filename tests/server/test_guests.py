"""Players without sign-up: names and tokens."""

import hashlib
import json

import pytest

from samedeal_protocol.messages import clean_name
from tests.rig.races import in_room


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Ada \n", "Ada"),
        ("Zoe\u0308", "Zoë"),
        ("A\u00a0\u2003 B", "A B"),
        ("李" * 24, "李" * 24),
        ("e\u0301" * 24, "é" * 24),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("\u202bשרה\u202c\u200f", "שרה"),
        ("\ufeffAda \u2068علي\u2069\u200e\u200b", "Ada علي"),
        ("\u202a Ada", "Ada"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("<b>[red]%s{0}\\\"'", "<b>[red]%s{0}\\\"'"),
        ('"refused":', '"refused":'),
    ],
)
async def test_a_name_is_trimmed_and_normalised_and_stays_text(shared_server, join, typed, shown):
    ada = await join(shared_server, name=typed)
    assert ada.player["name"] == shown
    await ada.begin("practice", game="bobby")
    await ada.stop()
    assert (await ada.result())["standings"][0]["player"]["name"] == shown
    assert (await ada.do("get_profile"))["player"]["name"] == shown


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "1 to 24"),
        ("   ", "1 to 24"),
        ("x" * 25, "not 25"),
        ("a\nb", "U+000A"),
        ("a\x00", "U+0000"),
        ("\x1b[31mred", "U+001B"),
        ("a\u202eb", "U+202E"),
        ("a\u2066b", "U+2066"),
        ("a\u2028b", "U+2028"),
        ("\u200b\u3164", "visible"),
    ],
)
async def test_a_bad_name_is_refused_with_its_cause(shared_server, wire, name, cause):
    client = await wire(shared_server)
    error = await client.refused("bad_message", "hello", protocol=1, name=name)
    assert cause in error["message"]
    await client.hello(name="Ada")
    await client.refused("bad_message", "set_name", name=name)


async def test_a_name_is_optional_and_can_be_changed(shared_server, join):
    ada, bo = await join(shared_server), await join(shared_server)
    assert clean_name(ada.player["name"]).startswith("Guest ")
    code = (await bo.do("create_room", game="bobby", seats=3))["code"]
    await ada.do("join_room", code=code)

    renamed = (await ada.do("set_name", name="Ada"))["player"]
    assert renamed == ada.player | {"name": "Ada"}
    await bo.expect("room", players=[bo.player, renamed])
    assert (await join(shared_server, token=ada.token)).player == renamed
    assert (await join(shared_server, token=ada.token, name="Lace")).player["name"] == "Lace"


async def test_being_a_bot_never_changes(shared_server, join):
    bot = await join(shared_server, bot=True)
    assert (await join(shared_server, token=bot.token, bot=False)).player == bot.player


@pytest.mark.parametrize("token", ["", "0" * 48, "sd:format"])
async def test_a_wrong_token_never_makes_a_player(shared_server, wire, token):
    client = await wire(shared_server)
    await client.refused("bad_token", "hello", protocol=1, token=token)
    await client.refused("hello_required", "practice", game="bobby")


async def test_tokens_are_stored_hashed_and_names_are_in_no_key(server, redis, join):
    ada, bo = await join(server, name="Needle"), await join(server)
    await in_room(ada, bo, seed="Needle")
    assert ada.token != bo.token and len(ada.token) >= 32

    written = b"".join(file.read_bytes() for file in redis.folder.rglob("*.aof"))
    assert hashlib.sha256(ada.token.encode()).hexdigest().encode() in written
    assert ada.token.encode() not in written and ada.token not in server.log()
    assert ada.token not in json.dumps(bo.frames)
    assert not [key for key in redis.db.keys() if "Needle" in key]  # noqa: SIM118
