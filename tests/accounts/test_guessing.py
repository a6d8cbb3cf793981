"""Guessing is limited on all nodes together, and a stranger can't keep the owner out."""

import asyncio
from collections import Counter

import pytest
from pydantic import ValidationError

from samedeal_protocol import messages
from samedeal_server.accounts.passwords import MOST_WAITING, MOST_WAITING_AN_ADDRESS, Passwords
from samedeal_server.refusals import Refusal

from .members import PASSWORD, claim


async def test_the_limits_on_wrong_passwords(start_server, redis, wire):
    nodes = [start_server(no_rate_limits=False, trusted_proxies="127.0.0.1") for _ in range(2)]

    async def visitor(number, node=0):
        return await wire(nodes[node], additional_headers={"X-Forwarded-For": f"192.0.2.{number}"})

    async def guess(number, handles, password="a wrong password"):
        """All at once from one address, on both nodes."""
        visitors = [await visitor(number, turn % 2) for turn in range(len(handles))]
        return await asyncio.gather(
            *(
                each.ask("sign_in", handle=handle, password=password)
                for each, handle in zip(visitors, handles, strict=True)
            )
        )

    def kinds(answers):
        return Counter(answer.get("code", answer["type"]) for answer in answers)

    ada = await claim(await (await visitor(1)).hello(), "ada")
    answers = await guess(2, ["ada", "ADA"] * 6)
    assert kinds(answers) == {"bad_credentials": 8, "rate_limited": 4}
    assert all(answer.get("retry_at", 0) <= redis.now() + 30_000 for answer in answers)
    assert kinds(await guess(2, ["ada"], PASSWORD)) == {"rate_limited": 1}
    # Right passwords aren't counted, and one stranger doesn't hold up another address.
    assert kinds(await guess(3, ["ada"] * 10, PASSWORD)) == {"signed_in": 10}

    # Many addresses use up the account's guesses, but not those of its owner's places.
    spread = [answer for number in range(10, 13) for answer in await guess(number, ["ada"] * 8)]
    assert 12 <= kinds(spread)["bad_credentials"] < 20
    for own in 1, 3:
        assert kinds(await guess(own, ["ada"], PASSWORD)) == {"signed_in": 1}
    await ada.do("new_recovery_code", password=PASSWORD)
    redis.advance(30)
    assert kinds(await guess(2, ["ada"], PASSWORD)) == {"signed_in": 1}

    # One address that tries many handles, which it can't tell from wrong passwords.
    many = []
    for batch in range(4):
        many += await guess(20, [f"nobody{batch}-{number}" for number in range(18)])
    assert 60 <= kinds(many)["bad_credentials"] < 72
    wrong = {each["message"] for each in many + spread if each["code"] == "bad_credentials"}
    assert len(wrong) == 1


async def test_the_queue_for_hashing_is_bounded_and_shared_out():
    passwords, go_on = Passwords(lambda: 0, lifted=False), asyncio.Event()

    async def wait(address):
        async with passwords.turn(address):
            await go_on.wait()

    greedy = [asyncio.create_task(wait("greedy")) for _ in range(MOST_WAITING_AN_ADDRESS + 5)]
    others = [asyncio.create_task(wait(str(number))) for number in range(MOST_WAITING)]
    await asyncio.sleep(0)
    others[0].cancel()
    go_on.set()
    ends = await asyncio.gather(*greedy, *others, return_exceptions=True)
    refused = [isinstance(end, Refusal) for end in ends]
    assert (sum(refused[: len(greedy)]), refused.count(False)) == (5, MOST_WAITING)
    await wait("greedy")


def test_a_message_and_its_errors_hide_the_password():
    assert PASSWORD not in repr(messages.ChangePassword(password=PASSWORD, new_password=PASSWORD))
    with pytest.raises(ValidationError) as error:
        messages.SignIn(password=PASSWORD)
    assert "horse" not in str(error.value)
