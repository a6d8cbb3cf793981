"""`--json` and `--csv` of `samedeal-admin`."""

import csv
import datetime
import io
import json

from tests.rig.races import ranked

NAME = "=1+1, «Zoë»"


async def test_each_table_is_the_same_in_json_and_in_csv(server, join, admin, tmp_path):
    def table(*words):
        rows = json.loads(admin(*words, "--json"))
        header, *lines = csv.reader(io.StringIO(admin(*words, "--csv").removeprefix("\ufeff")))
        assert len(lines) == len(rows) and all(len(row) == len(header) for row in rows)
        return rows, [dict(zip(header, line, strict=True)) for line in lines]

    zoe, bo = await join(server, name=NAME), await join(server, name="Bo")
    await ranked(zoe, bo)
    await zoe.stop()
    await bo.stop()
    await zoe.expect("race_end")
    admin("ban", bo.id, "--reason", "-spam")
    day = datetime.date.today() + datetime.timedelta(days=3)
    admin("schedule-event", "Club", "--at", f"{day} 20:00", "--zone", "Asia/Tokyo")

    [found], [line] = table("find", "zoe")
    assert (found["name"], found["player_id"], found["banned"]) == (NAME, zoe.id, False)
    assert (line["Name"], line["Player id"], line["Banned"]) == (f"'{NAME}", zoe.id, "no")
    assert datetime.datetime.fromisoformat(found["joined_utc"]).tzinfo == datetime.UTC

    [past] = json.loads(admin("show", zoe.id, "--json"))
    assert (past["race"], past["opponent_id"]) == (zoe.race, bo.id)
    runs = json.loads(admin("replay", zoe.race, "-o", str(tmp_path / "race.json"), "--json"))
    assert {run["player_id"] for run in runs} == {zoe.id, bo.id}
    [action] = json.loads(admin("log", bo.id, "--json"))
    assert (action["command"], action["reason"]) == ("ban", "-spam")
    [event] = json.loads(admin("events", "--json"))
    assert (event["name"], event["starts_utc"]) == ("Club", f"{day}T11:00:00+00:00")
    assert table("suspects") == ([], [])
    assert "not both" in admin("find", "zoe", "--json", "--csv", fails=True)
