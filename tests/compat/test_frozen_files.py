"""Replays and token files that an earlier release saved."""

import json
import shutil

import pytest

from samedeal_protocol.verify import load_record, verify
from tests.spec.transcript import differences

from .command_line import run
from .frozen import VERSIONS, each_version, read

REPLAYS = [file for version in VERSIONS for file in sorted(version.glob("replays/*.json"))]


@pytest.mark.parametrize("file", REPLAYS, ids=lambda file: f"{file.parts[-3]}-{file.stem}")
def test_a_replay_is_read_whole_and_verifies(file):
    record = load_record(file.read_bytes())
    verify(record)
    assert list(differences(read(file), json.loads(record.model_dump_json()), "record")) == []


@each_version
def test_the_command_verifies_a_replay(version):
    file = version / "replays" / "ranked.json"
    assert read(file)["race"] in run("samedeal", "verify", file)


@each_version
def test_a_saved_token_is_found(version, tmp_path):
    config = shutil.copytree(version / "config", tmp_path / "config")
    token = read(version / "store.json")["players"]["Ada"]["token"]
    assert run("samedeal", "token", config=config) == token + "\n"
