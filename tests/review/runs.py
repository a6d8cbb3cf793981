"""Finished runs to look back at."""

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
