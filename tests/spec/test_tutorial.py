"""The tutorial's program, built up from the page as a reader would build it."""

import json
import re
import sys

import pytest

from tests.rig.races import ranked, verified
from tests.rig.waiting import eventually

from .pages import ROOT, blocks, output

STEPS = blocks("clients/tutorial.md", "python")
SHOWN = [block.partition("\n")[2] for block in blocks("clients/tutorial.md", "console")]


@pytest.fixture
def bot(tmp_path, launch):
    def start(server, name, steps, game="bobby"):
        program = ""
        for step in STEPS[:steps]:
            program = program.partition("\nwith connect(")[0] + "\n" + step
        program = program.replace("ws://127.0.0.1:8765/ws", server.ws).replace("bobby", game)
        (tmp_path / f"{name}.py").write_text(program)
        return launch(sys.executable, f"{name}.py", name)

    return start


def shape(text):
    return re.sub(r"\d+|Ada|Bo", "_", text)


async def test_each_step_prints_what_the_page_shows(start_server, bot, wire):
    server = start_server(no_rate_limits=False)
    assert len(STEPS) == len(SHOWN) == 5
    for number in (1, 2, 3):
        assert output(bot(server, "Ada", number)) == SHOWN[number - 1]

    ada, bo = map(output, [bot(server, "Ada", 4), bot(server, "Bo", 4)])
    assert ada == bo
    assert shape(ada) == shape(SHOWN[3])
    reader = await wire(server)
    board = await reader.do("get_leaderboard", game="bobby", board="rating", bots=True)
    for entry in board["entries"]:
        assert re.search(rf"{entry['player']['name']}: \d+ cards, rating {entry['rating']}\n", ada)
    assert board["total"] == 2


def test_the_last_step_is_the_example_and_beats_the_hard_house(
    shared_server, launch, tmp_path, monkeypatch
):
    monkeypatch.setenv("SAMEDEAL_CONFIG_DIR", str(tmp_path))
    assert (ROOT / "client_ref/examples/searcher.py").read_text().endswith(STEPS[4])
    (tmp_path / "searcher.py").write_text(STEPS[4])

    def run(line, *more):
        return json.loads(output(launch(sys.executable, "-m", "samedeal_client", *line, *more)))

    arena = blocks("clients/tutorial.md", "console")[4].partition("\n")[0].split()[2:]
    searcher, hard = run(arena, "--deals", "10", "--jobs", "1", "--json")
    assert (searcher["strategy"], hard["strategy"]) == ("searcher.py:Searcher", "hard")
    assert searcher["won_percent"] >= 80 and hard["behind"] > hard["behind_margin"]

    racing = blocks("clients/tutorial.md", "sh")[0].split()[1:]
    runs = run(racing, "-s", shared_server.address, "--json")
    assert {run["name"] for run in runs} == {"searcher:Searcher", "House (hard)"}


def test_it_plays_the_other_game_as_it_is(server, bot):
    ada, bo = map(output, [bot(server, name, 4, "blondes_and_brunettes") for name in ("Ada", "Bo")])
    assert ada == bo
    assert shape(ada) == shape(SHOWN[3])


async def test_it_carries_on_a_race_that_it_was_killed_in(server, bot, join, tmp_path):
    ada, bo = [await join(server, name=name, bot=True) for name in ("Ada", "Bo")]
    (tmp_path / "Ada.token").write_text(ada.token)
    await ranked(ada, bo)
    await ada.play(["draw", "draw", "draw"])
    ada.cut()
    await bo.stop()

    program = bot(server, "Ada", 4)
    await eventually(lambda: program.poll() is not None, "the bot to finish", 120)
    assert output(program).startswith("1. Ada")
    moves = (await verified(bo, bo.race)).runs[0].moves
    assert moves[:3] == ["draw"] * 3 and moves[3].startswith("w-f")
