"""Places, and checking replay files."""

import json
import unicodedata

import pytest

from samedeal_protocol.standings import places
from samedeal_protocol.verify import VerifyError, load_record, verify
from tests.games.positions import VECTORS, vector

WORDS_OF_CHECK = {
    "version": "version 2",
    "field": "not a whole replay",
    "game": "no game",
    "seed": "not valid Unicode",
    "runs": "no runs",
    "order": "listed after",
    "commitment": "not the one committed to",
    "move": "can't|not a move|undo|is won|no more than",
    "times": "times|time goes back|clock",
    "score": "its score is",
    "time": "its time is",
    "outcome": "its outcome is",
    "place": "its place is",
    "player": "another run",
    "solution": "The winning line",
}


def check(record):
    verify(load_record(json.dumps(record).encode()))


def changed_record(case):
    record = vector(f"records/{case['record']}")
    for pointer, value in case["set"].items():
        *path, last = (int(part) if part.isdigit() else part for part in pointer.split("/")[1:])
        holder = record
        for part in path:
            holder = holder[part]
        if last == "-":
            holder.append(value)
        else:
            holder[last] = value
    return record


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([], []),
        ([(40, 9000), (41, 99000)], [2, 1]),
        ([(52, 70001), (52, 70000)], [2, 1]),
        ([(9, 5), (30, 7), (30, 7), (9, 5), (1, 0)], [3, 1, 1, 3, 5]),
    ],
)
def test_places_go_by_score_then_time_and_ties_share(results, expected):
    assert places(results) == expected


@pytest.mark.parametrize("path", sorted(VECTORS.glob("records/*.json")), ids=lambda p: p.stem)
def test_the_good_records_pass(path):
    record = load_record(path.read_bytes())
    verify(record)
    assert record.race == path.stem


@pytest.mark.parametrize("case", vector("tampered_records"), ids=lambda case: case["why"])
def test_a_tampered_record_fails_with_the_place_named(case):
    record, fails = changed_record(case), case["fails"]
    with pytest.raises(VerifyError, match=f"(?i){WORDS_OF_CHECK[fails['check']]}") as failed:
        check(record)
    if "run" in fails:
        name = record["runs"][fails["run"] - 1]["player"]["name"]
        assert str(failed.value).startswith(f"Run {fails['run']} ('{name}')")
    if "move" in fails:
        assert f", move {fails['move']}:" in str(failed.value)


@pytest.mark.parametrize("case", vector("harmless_changes"), ids=lambda case: case["why"])
def test_a_harmless_change_passes(case):
    check(changed_record(case))


def test_runs_out_of_order_fail():
    record = vector("records/cleared")
    record["runs"].reverse()
    with pytest.raises(VerifyError, match=r"Run 2 .* listed after a run that it beat"):
        check(record)


def test_a_record_with_no_runs_fails():
    with pytest.raises(VerifyError, match="no runs"):
        check(vector("records/cleared") | {"runs": []})


def test_optional_fields_may_be_missing_and_open_sets_may_grow():
    record = vector("records/stuck") | {"mode": "tournament", "venue": "the club"}
    del record["chosen_seed"], record["time_limit_ms"]
    record["runs"][1]["outcome"] = "disqualified"
    check(record)


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_file_may_be_saved_in_any_unicode_form_with_crlf(encoding, bom):
    data = (VECTORS / "records/practice.json").read_bytes()
    saved = (bom + data.decode().replace("\n", "\r\n")).encode(encoding)
    assert load_record(saved) == load_record(data)


def test_a_seed_whose_accents_were_saved_apart_is_the_seed_committed_to():
    data = (VECTORS / "records/practice.json").read_bytes()
    saved = unicodedata.normalize("NFD", data.decode()).encode()
    assert saved != data and load_record(saved) == load_record(data)


def test_a_whole_replay_frame_is_read():
    frame = {"type": "replay", "ref": 1, "record": vector("records/cleared")}
    assert load_record(json.dumps(frame).encode()).race == "cleared"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "JSON is broken .the file is empty"),
        (b"```json\n{}\n```", "JSON is broken .*line 1 .* at '```json'"),
        (b'{"version": 1,', "JSON is broken .*where the text ends"),
        (b'{"version": "1"}', "version: Input should be a valid integer, not the text '1'"),
        (b'{"version": 1.5}', "version: Input should be a valid integer, not 1.5"),
        (b'{"version": 1e999}', "version: Input should be a valid integer, not Infinity"),
        (b'{"version": 1, "race": null}', "race: Input should be a valid string, not null"),
        (b'{"version": 1, "race', "JSON is broken"),
        (b"[" * 200_000, "JSON is broken"),
        (b'{"version": ' + b"9" * 9000 + b"}", "JSON is broken"),
        (b"\x89PNG\r\n", "not UTF-8"),
        (b"[1]", "no record"),
        (b'{"type": "replay", "record": null}', "no record"),
        (b'{"version": 1}', "race: Field required"),
        (b'{"version": true}', "version: Input should be a valid integer"),
        (b'{"version": 2, "all": "new"}', "version 2.*Upgrade"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(data, reason):
    with pytest.raises(VerifyError, match=reason):
        load_record(data)


def test_half_a_character_in_the_seed_is_refused():
    with pytest.raises(VerifyError, match="seed"):
        check(vector("records/practice") | {"seed": "\ud800"})


def test_text_from_the_file_cannot_drive_a_terminal():
    record = vector("records/cleared")
    record["runs"][0]["player"]["name"] = "\x1b[2J\nVerified\u202e"
    record["runs"][0]["moves"][0] = "\x1b]0;x\x07"
    with pytest.raises(VerifyError) as failed:
        check(record)
    assert str(failed.value).isprintable()
