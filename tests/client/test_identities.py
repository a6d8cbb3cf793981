import json
import os
import stat

import pytest

from samedeal_client.address import parse_address
from samedeal_client.identities import Identity, TokenFile, TokenFileError, free_token_file

SERVER = parse_address("localhost")
ADA = Identity("secret", "p1")


def test_a_token_is_kept_for_its_owner_alone():
    file = TokenFile(SERVER)
    before = os.umask(0)
    try:
        file.save(ADA)
    finally:
        os.umask(before)
    assert TokenFile(SERVER).load() == ADA
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (file.path, *file.path.parents[:2])]
    assert modes == [0o600, 0o700, 0o700]
    assert list(file.path.parent.iterdir()) == [file.path]


def test_a_version_1_file_is_found_and_read_for_ever(config_dir):
    path = config_dir / "tokens/http-localhost-8765.2761ba25/player.json"
    path.parent.mkdir(parents=True)
    path.write_text(
        '{"version": 1, "server": "http://localhost:8765", "player": "p1", "token": "secret"}'
    )
    assert TokenFile(SERVER).load() == ADA


def test_spellings_of_one_server_share_a_token_and_other_servers_do_not():
    TokenFile(SERVER).save(ADA)
    for same in ("http://127.0.0.1:8765/#x", "ws://localhost:8765/ws", "::1"):
        assert TokenFile(parse_address(same)).load() == ADA
    for other in ("localhost:8766", "https://localhost:8765", "localhost/8765", "club.example"):
        assert TokenFile(parse_address(other)).load() is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b'{"version": 1, "tok', "damaged"),
        (b"\xff\xfe\x00", "damaged"),
        (b"[]", "damaged"),
        (b'{"version": 1, "token": 7, "player": "p"}', "damaged"),
        (b'{"version": 2}', "newer Samedeal"),
    ],
)
def test_a_file_that_cannot_be_read_is_never_overwritten(content, cause):
    file = TokenFile(SERVER)
    file.prepare()
    file.path.write_bytes(content)
    with pytest.raises(TokenFileError, match=cause) as raised:
        file.save(ADA)
    assert str(file.path) in str(raised.value)
    assert file.path.read_bytes() == content


def test_a_replaced_token_is_kept_aside():
    file = TokenFile(SERVER)
    file.save(ADA)
    aside = file.save(Identity("another", "p2"))
    assert json.loads(aside.read_text())["token"] == "secret"
    assert file.load().token == "another"


def test_a_label_cannot_leave_the_directory_or_meet_another():
    labels = ["../../x", "/x", "x", "X", "名前", "имя", "a" * 500]
    paths = {TokenFile(SERVER, label).path for label in labels}
    assert len({str(path).lower() for path in paths}) == len(labels)
    assert {path.parent for path in paths} == {TokenFile(SERVER).path.parent}


def test_programs_running_together_get_different_files():
    with free_token_file(SERVER, "bot") as (first, _), free_token_file(SERVER, "bot") as second:
        assert second[0].path != first.path
        assert second[1] == 2
    with free_token_file(SERVER, "bot") as (again, _):
        assert again.path == first.path


def test_a_directory_that_cannot_be_made_is_named(config_dir):
    config_dir.write_text("in the way")
    with pytest.raises(TokenFileError, match="Can't keep a token in"):
        TokenFile(SERVER).prepare()
