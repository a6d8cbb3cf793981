"""`samedeal analyse`, run as its users run it."""

import json
from pathlib import Path

from samedeal_protocol.games import Run, get_game
from tests.client.printed import complaint, output
from tests.rig.races import in_room, winnable

RECORDS = Path(__file__).parents[2] / "protocol/vectors/records"


async def test_a_race_and_its_saved_file_give_one_analysis(server, join, start, monkeypatch):
    monkeypatch.setenv("SAMEDEAL_SERVER", server.address)
    ada, bo = await join(server, name="Ada"), await join(server, name="[/]Zoë")
    seed, line = winnable("bobby")
    await in_room(ada, bo, seed=seed)
    await bo.play(line[:3])
    await bo.stop()
    assert "still" in complaint(start("analyse", bo.race))
    await ada.play(line)
    await bo.result()

    online = json.loads(output(start("analyse", bo.race, "--json")))
    assert online["player"] == bo.id
    assert Run(get_game("bobby"), seed, line[:3] + online["line"]).outcome == "cleared"
    output(start("replay", bo.race))
    server.stop()
    offline = ("analyse", f"{bo.race}.json")
    as_json = start(*offline, "--json", "--player", " [/]ZOE\u0308")
    brief, whole = start(*offline), start(*offline, "--line")
    assert json.loads(output(as_json)) == online
    said = output(brief)
    assert said.startswith("[/]Zoë") and "could still be won" in said and "Against Ada" in said
    assert "--line shows them all" in said and f"{ada.id} (Ada)" in said
    assert f"{len(online['steps'])}. {online['steps'][-1]['text']}" in output(whole)


def test_a_mistake_is_named(shared_server, start, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEDEAL_SERVER", shared_server.address)
    record = json.loads((RECORDS / "stuck.json").read_bytes())
    record["runs"][0]["score"] += 1
    (tmp_path / "altered.json").write_text(json.dumps(record))
    mistakes = {
        "Can't read missing.json": start("analyse", "missing.json"),
        "score": start("analyse", "altered.json"),
        "No player of this race is called 'Nobody'": start(
            "analyse", RECORDS / "tied.json", "-p", "Nobody"
        ),
    }
    for cause, process in mistakes.items():
        assert cause in complaint(process)
