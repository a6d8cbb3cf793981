"""`samedeal analyse`, run as its users run it."""

import json
from pathlib import Path

from samedeal_protocol.games import Run, get_game
from tests.rig.races import in_room, winnable

RECORDS = Path(__file__).parents[2] / "protocol/vectors/records"


async def test_a_race_and_its_saved_file_give_one_analysis(server, join, samedeal, monkeypatch):
    monkeypatch.setenv("SAMEDEAL_SERVER", server.address)
    ada, bo = await join(server, name="Ada"), await join(server, name="[/]Zoë")
    seed, line = winnable("bobby")
    await in_room(ada, bo, seed=seed)
    await bo.play(line[:3])
    await bo.stop()
    assert "still" in samedeal.complaint("analyse", bo.race)
    await ada.play(line)
    await bo.result()

    online = json.loads(samedeal.output("analyse", bo.race, "--json"))
    assert online["player"] == bo.id
    assert Run(get_game("bobby"), seed, line[:3] + online["line"]).outcome == "cleared"
    samedeal.output("replay", bo.race)
    server.stop()
    offline = ("analyse", f"{bo.race}.json")
    as_json = samedeal.output(*offline, "--json", "--player", " [/]ZOE\u0308")
    assert json.loads(as_json) == online
    said = samedeal.output(*offline)
    assert said.startswith("[/]Zoë") and "could still be won" in said and "Against Ada" in said
    assert "--line shows them all" in said and f"{ada.id} (Ada)" in said
    assert f"{len(online['steps'])}. {online['steps'][-1]['text']}" in samedeal.output(
        *offline, "--line"
    )


def test_a_mistake_is_named(shared_server, samedeal, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEDEAL_SERVER", shared_server.address)
    record = json.loads((RECORDS / "stuck.json").read_bytes())
    record["runs"][0]["score"] += 1
    (tmp_path / "altered.json").write_text(json.dumps(record))
    mistakes = {
        "Can't read missing.json": ["missing.json"],
        "score": ["altered.json"],
        "No player of this race is called 'Nobody'": [RECORDS / "tied.json", "-p", "Nobody"],
    }
    for cause, words in mistakes.items():
        assert cause in samedeal.complaint("analyse", *words)
