"""Today's schema keeps every promise of the frozen ones."""

import copy

import pytest

from samedeal_protocol.spec import schema

from .frozen import VERSIONS, each_version, read
from .schema_breaks import schema_breaks

TEXT, NUMBER, NULL = {"type": "string"}, {"type": "integer"}, {"type": "null"}
GONE = object()


@each_version
def test_todays_schema_breaks_nothing(version):
    assert schema_breaks(read(version / "schema.json"), schema()) == []


def breaks_of(path, value):
    """What the check says once the first schema has this value at this path under `$defs`."""
    frozen = read(VERSIONS[0] / "schema.json")
    changed = copy.deepcopy(frozen)
    *parents, last = path.split("/")
    place = changed["$defs"]
    for name in parents:
        place = place[name]
    if value is GONE:
        del place[last]
    else:
        place[last] = value(place[last]) if callable(value) else value
    return schema_breaks(frozen, changed)


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("ClientMessage/oneOf", lambda all: all[1:], "hello is gone"),
        ("Queued/properties/type/const", "waiting", "queued is gone"),
        ("Hello/properties/name", GONE, "hello.name is gone"),
        ("Hello/required", ["type", "protocol", "name"], "hello.name is now required"),
        ("Hello/properties/token", TEXT, "hello.token refuses null"),
        ("Hello/additionalProperties", False, "hello refuses unknown fields"),
        ("Move/properties/seq", TEXT, "move.seq refuses integer"),
        ("Move/properties/move/maxLength", 8, "move.move changed its maxLength from 64 to 8"),
        ("Move/properties/seq/minimum", 1, "move.seq changed its minimum from None to 1"),
        ("Queue/properties/game/enum", ["bobby"], "queue.game changed its enum"),
        ("Moved/properties/legal", GONE, "moved.legal is gone"),
        ("Moved/required", ["type", "race"], "moved.seq may be missing"),
        ("Moved/properties/stock", {"anyOf": [NUMBER, NULL]}, "moved.stock may now be null"),
        ("Moved/properties/race/maxLength", 99, "moved.race changed its maxLength"),
        ("Board/properties/piles/additionalProperties", TEXT, "board.piles[] may now be string"),
        ("Player/properties/id", NUMBER, "race_end.standings[].player.id may now be integer"),
        ("Record/properties/runs/items", {}, "replay.record.runs[] may now be anything"),
    ],
)
def test_a_planted_break_is_caught(path, value, complaint):
    assert any(found.startswith(complaint) for found in breaks_of(path, value))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("Hello/properties/locale", TEXT),
        ("Hello/required", ["type"]),
        ("Hello/description", "Other words."),
        ("Move/properties/move/maxLength", 128),
        ("Moved/properties/elapsed_ms", NUMBER),
        ("Welcome/required", lambda names: [*names, "room"]),
        ("Progress/properties/outcome", TEXT),
    ],
)
def test_an_addition_is_no_break(path, value):
    assert breaks_of(path, value) == []
