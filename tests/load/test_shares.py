"""Pacing and quotas follow the player and the address, whatever the connection."""

import asyncio

from samedeal_server.api import pacing
from samedeal_server.api.pacing import Pace, Shares


async def now(client):
    return (await client.do("ping"))["now"]


async def test_connecting_again_does_not_refill_a_players_requests(new_address):
    ada = await new_address()()
    began = await now(ada)
    for _ in range(3):
        ada = await new_address()(token=ada.token)
        for _ in range(6):
            await ada.begin("practice", game="bobby", seed="again")
    # They count as 90 requests, and the 30 beyond the burst need a second.
    assert await now(ada) - began >= 900


async def test_hello_is_paced(new_address):
    join = new_address()
    ada = await join()
    began = await now(ada)
    for _ in range(pacing.PLAYER.hellos.burst + 2):
        ada = await join(token=ada.token)
    assert await now(ada) - began >= 1900


def use_up(redis, who):
    """As if it had stored more than it may."""
    key = f"sd:quota:stored:{who}"
    assert redis.db.pttl(key) > 0
    redis.db.set(key, redis.now() + 24 * 3_600_000)


async def test_what_is_stored_counts_for_the_player_and_the_address(limited, new_address):
    home, club, redis = new_address(), new_address(), limited.redis
    ada, bo = await home(), await club()
    await ada.begin("practice", game="bobby", seed="stored")
    use_up(redis, ada.id)
    ada = await new_address()(token=ada.token)
    refusal = await ada.refused("rate_limited", "practice", game="bobby", seed="stored")
    assert "You have started too many" in refusal["message"]
    await (await home()).begin("practice", game="bobby", seed="stored")

    await bo.begin("practice", game="bobby", seed="stored")
    use_up(redis, redis.db.hget(f"sd:player:{bo.id}", "network"))
    cy = await club()
    refusal = await cy.refused("rate_limited", "practice", game="bobby", seed="stored")
    assert "from your address" in refusal["message"] and refusal["retry_at"] > redis.now()
    await bo.move("draw")


async def test_a_practice_with_no_move_is_forgotten_within_the_hour(limited, new_address):
    ada, db = await new_address()(), limited.redis.db
    unplayed = (await ada.begin("practice", game="bobby", seed="brief"))["race"]
    played = (await ada.begin("practice", game="bobby", seed="brief"))["race"]
    await ada.move("draw")
    await ada.stop()
    for race in unplayed, played:
        await ada.result(race)
    assert all(
        0 < db.ttl(key) <= 3600 for key in [f"sd:race:{unplayed}", *db.keys(f"*{unplayed}*")]
    )
    assert [each["race"] for each in (await ada.do("get_profile"))["races"]] == [played]
    await ada.do("get_replay", race=played)


async def test_an_address_is_held_back_further_only_while_another_plays():
    shares = Shares()
    club, other = Pace(shares, "192.0.2.1"), Pace(shares, "192.0.2.2")
    club.move_wait_s()
    assert not shares.beside_others("192.0.2.1") and shares.beside_others("192.0.2.2")
    other.move_wait_s()
    club.move_wait_s()
    assert shares.beside_others("192.0.2.1")


async def test_requests_that_come_together_stop_beginning_once_the_share_is_spent():
    shares, begun = Shares(), []

    async def ask(pace):
        async with pace.turn():
            begun.append(pace)
            await asyncio.sleep(0)
            pace.charge(pacing.STRANGERS.seconds.burst + 1)

    asking = [asyncio.create_task(ask(Pace(shares, "192.0.2.1"))) for _ in range(100)]
    await asyncio.wait(asking, return_when=asyncio.FIRST_COMPLETED)
    await ask(Pace(shares, "192.0.2.2"))
    assert len(begun) == pacing.AT_ONCE + 1
    for task in asking:
        task.cancel()


async def test_requests_that_wait_for_something_let_others_begin():
    shares, all_begun = Shares(), asyncio.Barrier(pacing.AT_ONCE + 1)

    async def ask():
        async with Pace(shares, "192.0.2.1").turn():
            await all_begun.wait()

    await asyncio.wait_for(asyncio.gather(*(ask() for _ in range(all_begun.parties))), 30)
