"""The guided minute in the terminal."""

import re

import pytest

from samedeal_protocol.games import GAMES, card_move
from samedeal_protocol.games.lessons import LESSONS
from tests.client.screen import terminal


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_the_keys_that_it_names_lead_through_it_to_a_start(shared_server, player, game):
    client, steps = await player(shared_server), LESSONS[game.id].steps
    async with terminal(client, game) as screen:
        screen.app.untaught = {game.id}
        await screen.press("p")
        for number, step in enumerate(steps, 1):
            await screen.sees(f"step {number} of {len(steps)}", "Or press")
            assert step.words.split()[-1] in screen.text
            await screen.press(*re.search(r"Or press (.*)\.", screen.text)[1].split())
        await screen.sees("The idea to remember", game.lesson.split()[-1])
        assert client.race is None
        await screen.press("enter")
        assert (await screen.table()).game == game.id


async def test_it_takes_clicks_refuses_other_moves_and_comes_once(shared_server, player):
    client, game = await player(shared_server), GAMES["klondike"]
    async with terminal(client, game) as screen:
        screen.app.untaught = {game.id}
        await screen.press("h", "space")
        await screen.sees("step 1 of 5", "Click the A♥", "Not that move yet")
        await screen.click(screen.cell(card_move(LESSONS[game.id].steps[0].moves).source))
        await screen.sees("step 2 of 5")
        await screen.press("escape")
        await screen.sees("Race now")
        await screen.press("question_mark", "l")
        await screen.sees("step 1 of 5")
        await screen.press("enter", "escape", "p")
        await screen.table()
