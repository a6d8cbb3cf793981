"""Each example finishes a real race."""

import asyncio
import json
import os
import re
import shutil
import sys

import pytest

import samedeal_client as sd
from samedeal_protocol.games import Run, get_game
from tests.rig.races import FIRST_GAMES, verified

from .pages import ROOT, output

EXAMPLES = ROOT / "client_ref" / "examples"


@pytest.fixture
def example(launch):
    def start(name, server, game="bobby"):
        runner = _node() if name.endswith(".mjs") else [sys.executable]
        return launch(*runner, EXAMPLES / name, server.ws, game)

    return start


def _node():
    if not shutil.which("node"):
        required = os.environ.get("SAMEDEAL_REQUIRE_TOOLS") == "1"
        (pytest.fail if required else pytest.skip)("the JavaScript example needs Node 20 or later")
    return ["node", "--experimental-websocket"]


async def played_out(reader, printed):
    """The record of the race that both bots report, in which each played as long as it could."""
    (race,) = {re.search(r"^Race (\S+)$", text, re.MULTILINE)[1] for text in printed}
    record = await verified(reader, race)
    assert record.rated and len(record.runs) == 2
    for run in record.runs:
        line = f"{run.place}. {run.player.name}: {run.score} cards, {run.outcome}\n"
        assert all(line in text for text in printed)
        assert run.outcome in ("stopped", "stuck", "cleared", "beaten")
        view = Run(get_game(record.game), record.seed, run.moves).view()
        turns = {"draw", "redeal"} if view.redeals >= 0 else {"draw"}
        assert run.outcome == "beaten" or not turns & set(view.legal)
    return record


@pytest.mark.parametrize("game", [*FIRST_GAMES, "klondike"])
@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*_bot.*")))
async def test_an_example_finishes_a_rated_race(name, game, server, example, wire):
    printed = [output(bot) for bot in [example(name, server, game), example(name, server, game)]]
    await played_out(await wire(server), printed)


async def test_the_javascript_bot_resumes_on_a_flaky_server(server, start_server, example, wire):
    bots = [example("resuming_bot.mjs", node) for node in (start_server(flaky=True), server)]
    printed = [output(bot) for bot in bots]
    shaken, steady = (await played_out(await wire(server), printed)).runs
    assert "Resumed after move" in printed[0]
    # The strategy is the same, so a move lost or doubled would show.
    shared = min(len(shaken.moves), len(steady.moves))
    assert shaken.moves[:shared] == steady.moves[:shared]


def test_the_javascript_bot_shares_no_code_with_us():
    assert not re.search(r"\b(import|require)\b", (EXAMPLES / "resuming_bot.mjs").read_text())


async def test_the_javascript_bot_outlasts_a_killed_server(server, example, join):
    bot = example("resuming_bot.mjs", server)
    rival = await join(server, bot=True)
    await rival.do("queue", game="bobby")
    await rival.dealt()
    await rival.expect("progress")
    server.kill()
    back = await join(server.start(), token=rival.token)
    await back.ask("stop", race=rival.race)
    assert "1. Node bot" in output(bot)
    assert (await verified(back, rival.race)).runs[0].outcome in ("stopped", "stuck", "cleared")


async def test_the_event_client_plays_klondike_and_fetches_its_result(server, launch):
    async with sd.connect(server.address) as organiser:
        terms = {"rounds": 2, "size": 2, "pause_s": 0, "entrants": "bots"}
        event = await organiser.create_event("Bots", "rounds", "klondike", **terms)
        command = *_node(), EXAMPLES / "event_client.mjs", server.http, event.code
        clients = [launch(*command), launch(*command)]
        printed = [json.loads(await asyncio.to_thread(output, client)) for client in clients]
        standings = (await organiser.event(event)).standings
        results = await organiser.event_results(event)
        table = await organiser.event_csv(event)
    assert {(line["player"]["id"], line["rank"], line["points"]) for line in printed} == {
        (line.player.id, line.rank, line.points) for line in standings
    }
    assert sorted(result.round for result in results) == [1, 1, 2, 2]
    assert all(line["played"] == 2 and line["player"]["id"] in table for line in printed)
