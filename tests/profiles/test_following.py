"""Following players, and the boards among them."""

from samedeal_protocol.messages import MOST_FOLLOWED
from tests.features.results import beat, daily_run


def ranks(page):
    return [(entry["rank"], entry["player"]["name"]) for entry in page["entries"]]


async def test_the_boards_among_those_followed(server, redis, admin, join, wire):
    ada, bo, cy, di = [await join(server, name=name) for name in ("Ada", "Bo", "Cy", "Di")]
    for player, score in (ada, 1), (bo, 1), (cy, 4), (di, 9):
        await daily_run(player, score)
    await beat(bo, ada)
    await beat(di, cy)

    # A tab that only looks can follow, and takes no seat.
    tab = await wire(server)
    await tab.refused("hello_required", "follow", player=bo.id)
    await tab.refused(
        "hello_required", "get_leaderboard", game="bobby", board="daily", followed=True
    )
    await tab.do("identify", token=ada.token)
    for other in cy, bo, bo:
        followed = await tab.do("follow", player=other.id)
    assert followed["players"] == [bo.player, cy.player]
    await ada.refused("not_allowed", "follow", player=ada.id)
    await ada.refused("not_found", "follow", player="nobody")
    assert (await bo.do("list_followed"))["players"] == []
    profile = await ada.do("get_profile", player=bo.id)
    assert profile["followed"] and profile["head_to_head"] == {"wins": 0, "losses": 1, "draws": 0}
    assert not (await ada.do("get_profile")).keys() & {"followed", "head_to_head"}

    async def among(board, **more):
        return await ada.do("get_leaderboard", game="bobby", board=board, followed=True, **more)

    whole = await ada.do("get_leaderboard", game="bobby", board="daily")
    page = await among("daily")
    assert ranks(whole)[0] == (1, "Di") and ranks(page)[0] == (1, "Cy")
    assert ranks(page) == [(rank - 1, name) for rank, name in ranks(whole)[1:]]
    assert (page["total"], page["own"]["rank"]) == (3, whole["own"]["rank"] - 1)
    assert ranks(await among("daily", offset=1, limit=1)) == ranks(page)[1:2]
    assert ranks(await among("daily", around=cy.id, limit=1)) == [(1, "Cy")]
    assert (await among("daily", bots=True))["total"] == 0
    contenders = (await among("established"))["contenders"]
    assert {entry["player"]["name"] for entry in contenders} == {"Ada", "Bo", "Cy"}
    redis.db.zadd("sd:board:bobby:humans:established", {di.id: 1900, bo.id: 1700, cy.id: 1800})
    assert ranks(await among("established")) == [(1, "Cy"), (2, "Bo")]

    admin("ban", cy.id)
    assert ranks(await among("established")) == [(1, "Bo")]
    for _ in range(2):
        assert (await ada.do("unfollow", player=bo.id))["players"] == [cy.player]
    assert ranks(await among("daily")) == [(1, "Ada")]

    crowd = [f"crowd{number}" for number in range(MOST_FOLLOWED - 1)]
    for id in crowd:
        redis.db.hset(f"sd:player:{id}", "name", id)
    redis.db.sadd(f"sd:following:{ada.id}", *crowd)
    assert "200" in (await ada.refused("not_allowed", "follow", player=di.id))["message"]
    await ada.do("follow", player=cy.id)
    redis.db.delete("sd:player:crowd0")
    assert len((await ada.do("follow", player=di.id))["players"]) == MOST_FOLLOWED
    assert redis.db.scard(f"sd:following:{ada.id}") == MOST_FOLLOWED
