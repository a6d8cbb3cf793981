"""Rooms and rematches in the terminal."""

import asyncio

import pytest

from samedeal_client import Withdrawn
from tests.client.screen import MARKUP, terminal
from tests.rig.waiting import eventually


async def test_a_host_who_doesnt_play_runs_the_room(shared_server, relay, player):
    line = await relay(shared_server)
    host, ada = await player(shared_server), await player(shared_server, name="Ada")
    rival = await player(line, name=MARKUP)
    async with terminal(host) as screen:
        await screen.press("f", "3")
        await screen.click_on("You play too")
        await screen.click_on("Open the room")
        await screen.sees("0 of 3 seats", "the host doesn't play")
        for guest in ada, rival:
            await guest.join_room(host.room.code)
        await ada.set_ready()
        line.block()
        await screen.sees(MARKUP, "ready", "away", "Waiting for 1 member")
        line.unblock()
        await screen.press("c", "4", "tab", "7", "tab", "enter", "down", "enter")
        await screen.click_on("Save")
        await screen.sees("Blondes and Brunettes · room", "2 of 4 seats", "clock 7:00")
        await eventually(lambda: "away" not in screen.text)
        await screen.press("s")
        hers, _ = [await guest.next_race() for guest in (ada, rival)]
        await screen.sees("watching", "1/104")
        await hers.stop()
        await screen.press("escape")
        await screen.sees("racing", "A race is under way")
        await screen.press("e")
        await screen.sees("30")
        await screen.press("x", "2", "y")
        await hers.result()
        await screen.sees("Last race: ", " of 1", "1 of 4 seats")
        await eventually(lambda: rival.room is None)


async def test_a_member_practises_until_the_race_and_is_told_of_being_removed(
    shared_server, player
):
    host, client = await player(shared_server), await player(shared_server)
    room = await host.create_room("bobby", seats=3)
    async with terminal(client, link=f"({room.code.lower()}).") as screen:
        await screen.sees("2 of 3 seats")
        await screen.press("p")
        await screen.sees("Bobby · practice")
        await (await host.start_room()).stop()
        await screen.sees("Bobby · room", "q stop")
        await host.remove_member(client.player.id)
        await screen.sees("The host has removed you", "host ended your run")


async def test_a_rematch_is_declined_either_way(server, player):
    client, rival = await player(server, name="Ada"), await player(server, name="Bo")
    async with terminal(client) as screen:
        await screen.press("r")
        theirs = await rival.queue("bobby")
        await screen.table()
        await theirs.stop()
        await screen.press("q", "y")
        await screen.sees("Rematch")
        screen.type_ahead("aa")
        await screen.sees("Cancel the rematch")
        await eventually(lambda: rival.rematch_offer and rival.rematch_offer.players)
        await rival.decline_rematch(theirs)
        await screen.sees("Bo declined the rematch.")
        await screen.press("escape")
        offer = asyncio.create_task(rival.rematch(theirs, give_up=True))
        await screen.sees("Race now", "Accept the rematch", "from Bo")
        await screen.press("x")
        with pytest.raises(Withdrawn, match="Ada declined"):
            await offer
