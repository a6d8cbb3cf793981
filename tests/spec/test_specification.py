"""The published schema and AsyncAPI document say what the models do."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from samedeal_protocol.games import Run, commitment, get_game
from samedeal_protocol.messages import (
    CloseCode,
    ErrorCode,
    Outcome,
    encode,
    parse_client,
    parse_server,
)
from samedeal_protocol.spec import asyncapi, meanings, schema
from samedeal_protocol.spec.catalogue import REQUESTS, SERVER_MESSAGES
from samedeal_protocol.spec.examples import examples

ROOT = Path(__file__).parents[2]
DEFS = schema()["$defs"]
ASYNCAPI = asyncapi()
EXAMPLES = examples()
MODELS = REQUESTS | SERVER_MESSAGES


def valid(frame):
    side = "ClientMessage" if frame.get("type") in REQUESTS else "ServerMessage"
    return Draft202012Validator({"$ref": f"#/$defs/{side}", "$defs": DEFS}).is_valid(frame)


def generate(directory):
    command = [sys.executable, "-m", "samedeal_protocol.spec", directory]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_published_files_are_current(tmp_path):
    names = (
        "protocol/schema.json",
        "protocol/asyncapi.json",
        "docs/clients/messages.md",
        "client_ref/samedeal_client/web/games/modes.js",
        "client_ref/samedeal_client/web/table/lessons.js",
    )
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    assert generate(tmp_path).returncode == 0
    for name in names:
        current = (ROOT / name).read_text("utf-8") == (tmp_path / name).read_text("utf-8")
        assert current, f"{name} is stale: run `python -m samedeal_protocol.spec`"


def test_a_missing_directory_gets_one_line(tmp_path):
    done = generate(tmp_path / "nowhere")
    assert done.returncode == 1
    assert done.stderr.startswith("Can't write") and done.stderr.count("\n") == 1


def test_the_schema_is_a_schema():
    Draft202012Validator.check_schema(schema())


def test_no_type_goes_both_ways():
    assert not REQUESTS.keys() & SERVER_MESSAGES.keys()
    assert EXAMPLES.keys() == MODELS.keys()


def test_every_model_and_field_is_described():
    for name, definition in DEFS.items():
        assert definition["description"], name
        for field, shape in definition.get("properties", {}).items():
            assert field == "type" or shape.get("description"), f"{name}.{field}"


def test_every_code_has_a_meaning():
    assert list(meanings.ERRORS) == list(ErrorCode)
    assert set(meanings.CLOSES) >= set(CloseCode)
    assert list(meanings.OUTCOMES) == list(Outcome)


@pytest.mark.parametrize("kind", MODELS)
def test_each_example_is_valid_and_is_what_its_model_sends(kind):
    frame = EXAMPLES[kind]
    assert valid(frame)
    assert valid(frame | {"added_later": [1]})
    assert not valid({name: value for name, value in frame.items() if name != "type"})
    parse = parse_client if kind in REQUESTS else parse_server
    assert json.loads(encode(parse(json.dumps(frame)))) == frame
    assert DEFS[MODELS[kind].__name__]["examples"] == [frame]
    assert ASYNCAPI["components"]["messages"][kind]["examples"][0]["payload"] == frame


def test_the_example_record_replays():
    record = EXAMPLES["replay"]["record"]
    (run,) = record["runs"]
    assert record["commitment"] == commitment(record["game"], record["seed"])
    assert Run(get_game(record["game"]), record["seed"], run["moves"]).score == run["score"]


@pytest.mark.parametrize(
    ("kind", "field"),
    [
        ("queue", "game"),
        ("race_start", "game"),
        ("race_start", "mode"),
        ("progress", "outcome"),
        ("error", "code"),
        ("leaderboard", "board"),
    ],
)
def test_open_sets_stay_open(kind, field):
    assert valid(EXAMPLES[kind] | {field: "added_later"})


@pytest.mark.parametrize("seq", ["1", True, None, 1.5])
def test_known_fields_are_strict(seq):
    assert not valid(EXAMPLES["move"] | {"seq": seq})


def test_a_server_field_is_either_left_out_or_null_but_never_both():
    welcome = DEFS["Welcome"]
    assert welcome["required"] == ["type", "player", "token", "now", "race", "awaiting"]
    assert valid(EXAMPLES["welcome"] | {"race": None})
    assert not valid(EXAMPLES["welcome"] | {"room": None})
    assert '"default"' not in json.dumps(DEFS)


def test_a_request_may_give_null_for_an_optional_field():
    frame = EXAMPLES["hello"] | {"token": None}
    assert valid(frame)
    assert parse_client(json.dumps(frame)).token is None


def test_each_request_names_its_answers():
    operations = ASYNCAPI["operations"]
    replies = {
        kind: [ref["$ref"].rpartition("/")[2] for ref in operations[kind]["reply"]["messages"]]
        for kind in REQUESTS
    }
    assert replies["queue"] == ["queued", "error"]
    assert replies["sync"] == ["board", "race_end", "error"]
    assert {kind for kinds in replies.values() for kind in kinds} <= SERVER_MESSAGES.keys()
