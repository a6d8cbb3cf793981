"""A player with something to show, stored without playing each race."""

from random import Random

from samedeal_server.storage.store import store_for_operator
from tests.moderation.test_any_order import PLAYERS, Story

STAR, SARAH, IMPOSTOR, MECHANIC = PLAYERS[:4]


async def career(redis, viewer):
    """STAR has 12 rated races, of which 4 are against `viewer`, and 6 dailies in two months."""
    db, rng = redis.db, Random(3)
    async with store_for_operator(redis.url) as store:
        story = Story(redis, store)
        db.hset(f"sd:player:{STAR}", mapping={"name": "Ada", "handle": "lovelace"})
        for id, name in (SARAH, "שרה"), (IMPOSTOR, "House (hard)"), (MECHANIC, "👩\u200d🔧 Ada"):
            db.hset(f"sd:player:{id}", "name", name)
        rivals = [viewer, SARAH, IMPOSTOR] * 4
        for number, rival in enumerate(rivals):
            own = 52 if number in (1, 6) else 20 if number in (3, 4, 8) else 40
            await story.rated_race("bobby", {STAR: (own, 90_000 + number), rival: (30, 80_000)})
        await story.rated_race("blondes_and_brunettes", {STAR: (60, 99), MECHANIC: (50, 99)})
        for score in 12, 52, 33, 45, 51, 27:
            redis.advance(86_400)
            await story.daily("bobby", STAR, (score, 100_000))
            if score == 51:
                await story.moderate("strike", STAR, story.earned[-1].race)
        for other in viewer, SARAH, IMPOSTOR, MECHANIC:
            await story.daily("bobby", other, (rng.randrange(5, 25), 100_000))
