"""Undo and hints."""

import pytest

from samedeal_protocol.games import GAMES, Run, get_game
from samedeal_server.days import DAY_MS, date_of
from tests.features.results import standing
from tests.rig.races import in_room, verified, winnable

every_game = pytest.mark.parametrize("game", GAMES)


async def undo(player):
    return await player.do("undo", race=player.race, seq=player.board["seq"] + 1)


def position(board):
    return board["piles"], board["stock"], board["redeals"], sorted(board["legal"])


@every_game
async def test_undo_goes_back_to_the_deal_and_the_best_score_stays(shared_server, join, game):
    ada, (seed, line) = await join(shared_server), winnable(game)
    await ada.begin("practice", game=game, seed=seed)
    positions = []
    for move in line[:70]:
        positions.append(position(ada.board))
        await ada.move(move)
    best = ada.board["score"]

    for seq in range(71, 141):
        board = await undo(ada)
        assert (position(board), board["seq"], board["score"]) == (positions.pop(), seq, best)
    refusal = await ada.refused("illegal_move", "undo", race=ada.race, seq=141)
    assert (refusal["seq"], refusal["message"]) == (140, "There is nothing to undo.")

    await ada.play(line)
    assert standing(await ada.result(), ada)["outcome"] == "cleared"
    assert (await verified(ada, ada.race)).runs[0].moves == line[:70] + ["undo"] * 70 + line
    await ada.refused("run_over", "undo", race=ada.race, seq=ada.board["seq"] + 1)
    await ada.refused("run_over", "get_hint", race=ada.race)


async def test_an_undo_is_stored_and_applies_once(shared_server, join):
    ada = await join(shared_server)
    await ada.begin("practice", game="bobby")
    await ada.play(["draw"] * 3)
    board = await undo(ada)
    await ada.refused("bad_seq", "undo", race=ada.race, seq=4)
    await ada.refused("bad_message", "move", race=ada.race, seq=5, move="undo")

    back = await join(shared_server, token=ada.token)
    await back.dealt()
    assert (position(back.board), back.board["seq"]) == (position(board), 4)
    assert (await undo(back))["stock"] == 50


@every_game
async def test_hints_come_from_the_table_alone_and_lead_to_an_end(shared_server, join, game):
    ada, (seed, _) = await join(shared_server), winnable(game)
    await ada.begin("practice", game=game, seed=seed)
    run = Run(get_game(game), seed)
    while not run.outcome:
        hint = await ada.do("get_hint", race=ada.race)
        assert (hint["seq"], hint["move"]) == (run.seq, run.game.hint(run.view()))
        if hint["move"] is None:
            break
        await ada.move(hint["move"])
        run.play(hint["move"])
    assert run.outcome != "move_limit" and run.score > 10


async def test_only_practice_has_undo_and_hints(club, join):
    players = ada, bo, daily, past, house = [await join(club) for _ in range(5)]
    await in_room(ada, bo)
    await daily.begin("daily", game="bobby")
    await past.begin("past_daily", game="bobby", date=date_of(club.redis.now() // DAY_MS - 1))
    await house.begin("race_house", game="bobby", level="easy")
    for player in players:
        await player.move("draw")
        await player.refused("not_allowed", "undo", race=player.race, seq=2)
        await player.refused("not_allowed", "get_hint", race=player.race)
        await player.move("draw")
