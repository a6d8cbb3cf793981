"""Reading results, and short ways to get one."""

from samedeal_protocol.games import Run, get_game
from tests.rig.races import ranked, secret_line, secret_seed


def standing(end, player):
    return next(s for s in end["standings"] if s["player"]["id"] == player.id)


def outcomes(end):
    return [(s["player"]["id"], s["outcome"]) for s in end["standings"]]


def sent(client, type):
    return [frame for frame in client.frames if frame["type"] == type]


async def beat(winner, loser, game="bobby"):
    """A rated race in which the loser stops at once, and its race_end."""
    await ranked(winner, loser, game)
    await winner.play_to(2)
    await winner.stop()
    await loser.stop()
    await loser.result()
    return await winner.result()


async def contest(club, winner, loser):
    """A short rated race of Bobby in which both really play, and its race_end."""
    race = (await ranked(winner, loser))["race"]
    run, line = Run(get_game("bobby"), secret_seed(club.redis, race)), secret_line(club.redis, race)
    for player, score in (loser, 11), (winner, 12):
        while run.score < score:
            run.play(line[run.seq])
        await player.play(run.moves)
        await player.stop()
    await loser.result()
    return await winner.result()


async def daily_run(player, score=2, game="bobby"):
    """Take today's daily as far as that score, and return its race_end."""
    await player.begin("daily", game=game)
    await player.play_to(score)
    await player.stop()
    return await player.result()


async def rating_of(client, player, game="bobby"):
    profile = await client.do("get_profile", player=player.id)
    return next(rating for rating in profile["ratings"] if rating["game"] == game)
