"""Finished runs to look back at."""

from samedeal_protocol.games import Run, get_game
from tests.rig.races import winnable


async def finished(player, moves=0):
    """Practise so many moves of a winning line in Bobby, and return the fields that name the run.

    The fewer they are, the less there is to analyse.
    """
    seed, line = winnable("bobby")
    await player.begin("practice", game="bobby", seed=seed)
    await player.play(line[:moves])
    if moves < len(line):
        await player.stop()
    await player.result()
    return {"race": player.race, "player": player.id}


def thrown_away():
    """A winnable deal of Bobby, in which the player does nothing but go through the stock."""
    run = Run(get_game("bobby"), winnable("bobby")[0])
    while turns := [move for move in run.board.legal() if move in ("draw", "redeal")]:
        run.play(turns[0])
    return run
