"""Profiles and following, in the terminal and by command."""

import json

from samedeal_client.address import parse_addresses
from samedeal_client.identities import Identity, TokenFile
from tests.accounts.members import claim
from tests.client.screen import terminal
from tests.profiles.career import STAR, career


async def test_a_rival_is_looked_up_and_followed(server, redis, player, samedeal):
    def command(*words):
        return samedeal.output(*words, "--server", server.address)

    assert "haven't played" in samedeal.complaint("profile", "-s", server.address)
    async with await player(server, name="Bo") as client:
        await career(redis, client.player.id)
    client = await player(server, token=client.token)
    async with terminal(client) as screen:
        await screen.sees("Your profile")
        await screen.press("l", "right", "right")
        await screen.sees("Ada [@lovelace]", "House (hard) [guest PLAY]", "Your rank")
        await screen.press("o", "1")
        await screen.sees("1 won, 3 lost", "Against players: 9 won, 3 lost", "Feb 2031 ▆▇x▅")
        await screen.press("f")
        await screen.sees("Unfollow", "Back", "17 runs · 18% cleared")
        await screen.press("escape", "l", "right", "right", "f")
        await screen.sees("followed", "Your rank: 2 of 2")

    file = TokenFile(parse_addresses(server.address)[0])
    file.prepare()
    file.save(Identity(client.token, client.player.id))
    said, totals, board, followed = (
        command("profile", f"{server.http}/#/player/{STAR}."),
        command("profile", STAR, "--json"),
        command("leaderboard", "daily", "--followed", "--csv"),
        command("follow"),
    )
    assert "You against them: 1 won, 3 lost." in said and "fastest 1:30.0" in said
    assert [(each["game"], each["wins"]) for each in json.loads(totals)] == [
        ("bobby", 9),
        ("blondes_and_brunettes", 1),
    ]
    assert len(board.splitlines()) == 3
    assert "Ada [@lovelace]" in followed
    assert command("unfollow", STAR) == "You follow nobody.\n"
    assert await client.followed() == []


async def test_a_player_is_named_by_their_handle_in_any_letter_case(server, join, player, samedeal):
    def command(*words):
        return samedeal.output(*words, "--server", server.address)

    zoe = await claim(await join(server), "Zoë_K")
    client = await player(server)
    file = TokenFile(parse_addresses(server.address)[0])
    file.prepare()
    file.save(Identity(client.token, client.player.id))
    assert f"id {zoe.id}" in command("profile", "@ZOË_k")
    assert zoe.id in command("follow", "@zoë_k")
    assert (await client.profile(f"{server.http}/player/@Zo%C3%AB_K")).followed
    assert await client.unfollow("@Zoë_K") == []
    assert await zoe.do("get_history_csv", player="@zoë_k")
    assert "no player with that handle" in samedeal.complaint(
        "profile", "@nobody", "-s", server.address
    )
