"""Finished runs to look back at."""

from samedeal_protocol.games import Run, commitment, get_game
from samedeal_protocol.messages import Player, Record, RunRecord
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


def record_of(game, seed, *logs, solution=None, **more):
    """A race of the players p0, p1 and so on, who make a move a second."""
    runs = [
        RunRecord(
            player=Player(id=f"p{number}", name=f"Player {number}", bot=False),
            place=number + 1,
            score=run.score,
            time_ms=1000 * run.seq,
            outcome=run.outcome or "stopped",
            moves=run.moves,
            times_ms=[1000 * seq for seq in range(1, run.seq + 1)],
        )
        for number, run in enumerate(Run(game, seed, log) for log in logs)
    ]
    deal = {"game": game.id, "seed": seed, "commitment": commitment(game.id, seed)}
    return Record(version=1, race="r", mode="room", solution=solution, runs=runs, **deal, **more)
