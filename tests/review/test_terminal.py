"""From a loss to its analysis and back to the table, in a terminal of 80×24."""

from samedeal_protocol.games import Run
from tests.client.screen import terminal
from tests.rig.waiting import eventually

from .runs import thrown_away


async def test_a_loss_is_looked_into_and_tried_again(shared_server, player):
    client, run = await player(shared_server), thrown_away()
    race = await client.practice("bobby", seed=run.seed)
    await race.move(*run.moves[:-1])

    async def opened_after(moves):
        again = await eventually(lambda: client.race)
        await screen.table()
        assert again.board.piles == Run(run.game, run.seed, moves).view().piles
        await again.stop()
        await screen.sees("View the analysis")

    async with terminal(client) as screen:
        await screen.table()
        await race.stop()
        await screen.sees("Try that move again")
        await screen.press("t")
        analysis = await client.analysis(race)
        given = run.moves[: analysis.winnable_until]
        await opened_after(given)

    link = f"See <{shared_server.http}/analysis/{race.id}/{client.player.id}>."
    async with terminal(client, link=link) as screen:
        await screen.sees(analysis.summary[:40], "Where the time went", "p try that move again")
        await screen.press("tab")
        await screen.sees(f"Move {len(given) + 1}", "Played: draw", "waste")
        await screen.press("up", "up", "pagedown")
        await screen.sees("After 10 moves", "Next: Draw")
        await screen.press("up", "right")
        await screen.sees(f"Winning line 2/{len(analysis.steps)}", analysis.steps[1].text)
        await screen.press("p")
        await opened_after(given + analysis.steps[0].moves)
        await screen.press("v")
        await screen.sees("could still be won", "p play from here")
        await screen.press("escape")
        await screen.sees("View the analysis")
