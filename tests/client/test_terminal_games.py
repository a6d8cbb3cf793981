"""Klondike, Spider and Signora in the terminal, and choosing among the games."""

import asyncio

import pytest

from samedeal_protocol.games import GAMES, Run, card_move
from tests.client.screen import keys_for, terminal
from tests.rig.races import winnable
from tests.rig.waiting import eventually

NEW = ["signora", "klondike", "klondike_3", "spider_1", "spider_2"]


@pytest.mark.parametrize("game", [GAMES[game] for game in NEW], ids=NEW)
async def test_a_game_is_cleared_by_keys(shared_server, player, game):
    seed, line = winnable(game.id)
    client = await player(shared_server)
    race = await client.practice(game.id, seed=seed)
    async with terminal(client, game) as screen:
        await screen.table()
        await screen.sees(game.name, f"0/{game.cards}")
        assert ("pass" in screen.text) == (game.id == "signora")
        screen.type_ahead(keys_for(game, line))
        await screen.sees("You cleared the board!", "Deal verified")
    assert list(race.history.values())[:40] == line[:40]


async def test_a_run_is_dragged_and_the_card_under_it_turns_up(shared_server, player):
    game = GAMES["spider_1"]
    seed, line = winnable(game.id)
    run = Run(game, seed)
    while not (
        (move := card_move(line[run.seq]))
        and 1 < move.count == len(run.board.piles[move.source])
        and run.view().hidden[move.source]
    ):
        run.play(line[run.seq])
    client = await player(shared_server)
    race = await client.practice(game.id, seed=seed)
    await race.move(*run.moves)
    async with terminal(client, game) as screen:
        await screen.table()
        await screen.pilot.mouse_down(offset=screen.cell(move.source, 0))
        await screen.pilot.mouse_up(offset=screen.cell(move.target))
        run.play(str(move))
        await eventually(lambda: race.board == run.view())
        await screen.press("u", "m", move.source[-1], "f", "1")
        await screen.sees("can't go on foundation 1")


async def test_a_player_sees_where_people_wait_and_waits_for_several_games(start_server, player):
    server = start_server(games="bobby,klondike,klondike_3")
    rival = await player(server)
    theirs = asyncio.create_task(rival.queue("klondike_3"))
    async with terminal(await player(server)) as screen:
        await screen.sees("Waiting to race: 1 for Klondike, draw 3")
        await eventually(lambda: "Spider" not in screen.text)
        await screen.press("right")
        await screen.sees("Draw 1", "Draw 3")
        await screen.press("r")
        await screen.sees("■ Klondike", "□ Bobby", "1 waiting")
        await screen.press("1", "3")
        assert (await screen.table()).id == (await theirs).id
