"""Rates, per-address caps and the invite key."""

import asyncio

from samedeal_server import rates
from samedeal_server.api import pacing
from samedeal_server.players.guests import NEW_PLAYERS
from tests.rig.races import verified


def test_a_bucket_allows_its_burst_and_then_its_rate():
    bucket = rates.Bucket(pacing.PLAYER.moves)
    waits = [bucket.take(100.0) for _ in range(90)]
    assert max(waits[:60]) < 1e-6 and abs(waits[-1] - 1) < 1e-6
    assert max(bucket.take(104.0) for _ in range(60)) < 1e-6 < bucket.take(104.0)


async def test_fast_moves_are_paced_and_none_is_refused(start_server, join):
    ada = await join(start_server(no_rate_limits=False))
    await ada.begin("practice", game="bobby")
    await ada.play(["f1-f2", "f2-f1"] * 53)
    await ada.stop()
    await ada.result()
    times = (await verified(ada, ada.race)).runs[0].times_ms
    # 46 moves beyond the burst need 1.5 s. A slow machine can only make this longer.
    assert len(times) == 106 and times[-1] >= 1500


async def test_a_classroom_gets_in_and_a_flood_of_new_players_does_not(start_server, join, wire):
    server = start_server(no_rate_limits=False, trusted_proxies="127.0.0.1")

    async def hello_from(address, **fields):
        client = await wire(server, additional_headers={"X-Forwarded-For": address})
        answer = await client.ask("hello", protocol=1, **fields)
        await client.close()
        return answer

    answers = []
    for _ in range(26):
        answers += await asyncio.gather(*(hello_from("203.0.113.7") for _ in range(40)))
    welcomed = [answer for answer in answers if answer["type"] == "welcome"]
    assert NEW_PLAYERS.per_address.burst <= len(welcomed) < len(answers)
    refusal = next(answer for answer in answers if answer["type"] == "error")
    assert refusal["code"] == "rate_limited" and refusal["retry_at"] > welcomed[0]["now"]

    assert (await hello_from("203.0.113.7", token=welcomed[0]["token"]))["type"] == "welcome"
    assert (await hello_from("203.0.113.8"))["type"] == "welcome"


async def test_guessing_room_codes_is_stopped_unless_limits_are_lifted(start_server, join):
    limited, lifted = start_server(no_rate_limits=False), start_server()
    code = (await (await join(limited)).do("create_room", game="bobby", seats=4))["code"]

    async def guess(server):
        client = await join(server)
        requests = ["join_room", "watch_room"] * 20
        return [(await client.ask(request, code="000000"))["code"] for request in requests]

    codes = [code for _ in range(3) for code in await guess(limited)]
    assert set(codes[: rates.WRONG_CODES.burst]) == {"not_found"} and "rate_limited" in codes
    assert {code for _ in range(3) for code in await guess(lifted)} == {"not_found"}
    await (await join(lifted)).do("join_room", code=code)


async def test_an_invite_key_keeps_a_server_to_its_members(start_server, join, wire):
    server = start_server(invite_key="öpen sesame")
    stranger = await wire(server)
    await stranger.refused("invite_required", "hello", protocol=1)
    await stranger.refused("invite_required", "hello", protocol=1, invite="open sesame")
    await stranger.refused("hello_required", "list_races")
    await stranger.refused("hello_required", "get_leaderboard", game="bobby", board="rating")
    await stranger.do("ping")

    member = await join(server, invite="öpen sesame")
    await (await join(server, token=member.token)).do("list_races")
    assert "sesame" not in server.log()


async def test_watching_a_room_is_paced_like_watching_its_race(start_server, join):
    ada = await join(start_server(no_rate_limits=False))
    code = (await ada.do("create_room", game="bobby"))["code"]
    began = (await ada.do("ping"))["now"]
    for _ in range(18):
        await ada.do("watch_room", code=code)
    # They count as 90 requests, and the 30 beyond the burst need a second.
    assert (await ada.do("ping"))["now"] - began >= 900
