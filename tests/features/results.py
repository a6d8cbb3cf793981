"""Reading results, and short ways to get one."""

from tests.rig.races import ranked


def standing(end, player):
    return next(s for s in end["standings"] if s["player"]["id"] == player.id)


def outcomes(end):
    return [(s["player"]["id"], s["outcome"]) for s in end["standings"]]


def sent(client, type):
    return [frame for frame in client.frames if frame["type"] == type]


async def beat(winner, loser, game="bobby"):
    """A short rated race, and its race_end."""
    await ranked(winner, loser, game)
    await winner.play_to(2)
    await winner.stop()
    await loser.stop()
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
