"""Any position of a finished run opens as practice."""

import json
import subprocess

import pytest

from samedeal_protocol.games import GAMES, Run, get_game
from tests.rig.races import in_room, secret_line, verified, winnable
from tests.spec.pages import ROOT

from .runs import finished

_BROWSER_VERIFIER = """
import { findFault } from "./client_ref/samedeal_client/web/games/record.js";
import { readFileSync } from "node:fs";
console.log(findFault(JSON.parse(readFileSync(0, "utf8"))));
"""


def position(view):
    return {pile: list(cards) for pile, cards in view.piles.items()}, view.stock, view.score


@pytest.mark.parametrize("game", GAMES)
async def test_a_position_opens_with_undo_and_hints_and_its_record_verifies(
    shared_server, join, game
):
    ada, bo = await join(shared_server), await join(shared_server)
    seed, line = winnable(game)
    await ada.begin("practice", game=game, seed=seed)
    await ada.play(line[:40])
    await ada.do("undo", race=ada.race, seq=41)
    await ada.stop()
    await ada.result()
    given = [*line[:40], "undo"]

    start = await bo.begin("practice_from", race=ada.race, player=ada.id, seq=41)
    assert (start["mode"], start["head_start"], bo.board["seq"]) == ("practice", 41, 41)
    assert position(bo.view()) == position(Run(get_game(game), seed, given).view())
    assert (await bo.do("get_hint", race=bo.race))["seq"] == 41
    await bo.do("undo", race=bo.race, seq=42)
    await bo.play(line[38:50])
    await bo.stop()
    await bo.result()

    record = await verified(bo, bo.race)
    assert (record.head_start, record.rated) == (41, False)
    assert record.runs[0].moves == [*given, "undo", *line[38:50]]
    assert set(record.runs[0].times_ms[:41]) == {0}
    await bo.refused("not_allowed", "race_ghost", race=bo.race)


async def test_it_goes_on_at_another_node_and_counts_for_nothing(start_server, redis, join):
    first, second = start_server(), start_server()
    ada = await join(first)
    await ada.begin("daily", game="bobby")
    line, run = secret_line(redis, ada.race), {"race": ada.race, "player": ada.id}
    await ada.play(line[:30])
    await ada.stop()
    await ada.result()
    redis.advance(86_400)
    boards = {key: redis.db.dump(key) for key in redis.db.keys("sd:board:*")}
    before = await ada.do("get_profile", game="bobby")

    start = await ada.begin("practice_from", **run, seq=20)
    await ada.play(line[20:25])
    first.kill()
    back = await join(second, token=ada.token)
    resumed = await back.dealt()
    assert (resumed["race"], resumed["head_start"], back.board["seq"]) == (start["race"], 20, 25)
    await back.play(line[25:])
    assert (await back.result())["standings"][0]["outcome"] == "cleared"

    record = await verified(back, back.race)
    assert (record.date, record.solution) == (None, line)
    node = ["node", "--input-type=module", "-e", _BROWSER_VERIFIER]
    said = subprocess.check_output(node, input=record.model_dump_json(), text=True, cwd=ROOT)
    assert json.loads(said) is None
    assert {key: redis.db.dump(key) for key in redis.db.keys("sd:board:*")} == boards
    after = await back.do("get_profile", game="bobby")
    changed = {field for field in after if after[field] != before.get(field)}
    assert changed <= {"ref", "races", "total"}


async def test_what_is_no_open_position_is_refused_and_changes_nothing(shared_server, join):
    ada, bo, cy = [await join(shared_server) for _ in range(3)]
    moves = len(winnable("bobby")[1])
    won = await finished(ada, moves)
    await in_room(bo, cy)
    await bo.stop()
    await ada.begin("practice", game="bobby")

    for request, more in ("practice_from", {"seq": 0}), ("get_analysis", {}):
        await ada.refused("not_revealed", request, race=bo.race, player=bo.id, **more)
        await ada.refused("not_found", request, race="none", player=ada.id, **more)
        await ada.refused("not_found", request, **won | {"player": bo.id}, **more)
    refusal = await ada.refused("bad_message", "practice_from", **won, seq=moves + 1)
    assert f"has {moves} moves" in refusal["message"]
    await ada.refused("bad_message", "practice_from", **won, seq=-1)
    await ada.refused("not_allowed", "practice_from", **won, seq=moves)
    await ada.refused("not_found", "practice_from", **won, seq=0, line_moves=1)
    await cy.refused("busy", "practice_from", **won, seq=0)
    await ada.move("draw")
    await cy.move("draw")


async def test_a_position_on_the_winning_line_opens_too(shared_server, join):
    ada = await join(shared_server)
    run = await finished(ada, 3)
    analysis = await ada.do("get_analysis", **run)
    seq, line = analysis["winnable_until"], analysis["line"]
    await ada.refused("bad_message", "practice_from", **run, seq=seq - 1, line_moves=1)
    await ada.refused("bad_message", "practice_from", **run, seq=seq, line_moves=len(line) + 1)
    await ada.begin("practice_from", **run, seq=seq, line_moves=1)
    await ada.play(line[1:])
    assert (await ada.result())["standings"][0]["outcome"] == "cleared"
    await verified(ada, ada.race)
