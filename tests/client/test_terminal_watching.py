"""Watching, ghosts and past dailies in the terminal."""

import asyncio
import datetime

from samedeal_client.terminal.app import WatchApp
from tests.client.screen import MARKUP, terminal
from tests.rig.waiting import eventually


async def test_a_public_race_is_watched_and_then_its_ghost_raced(server, player):
    ada, rival = await player(server, name="Ada"), await player(server, name=MARKUP)
    waiting = asyncio.create_task(ada.queue("bobby"))
    theirs, hers = await rival.queue("bobby"), await waiting
    async with terminal(await player(server)) as screen:
        await screen.press("w")
        await screen.sees("1 public race", "Ada 1")
        await screen.press("1")
        await hers.move("draw", "w-f2")
        await screen.sees("watching", "2/52", MARKUP, "The boards open when")
        await hers.stop()
        await theirs.stop()
        await screen.sees("Ada wins.", "race the ghost of Ada")
        await screen.press("b")
        await screen.sees("2 · foundation (1)")
        await screen.press("down")
        await screen.sees("2 · foundation (0)")
        await screen.press("up", "g")
        await screen.table()
        await screen.sees("against a ghost", "Ada [ghost ")
        await screen.press("q", "y")
        ghost_wins = f"Ada [ghost {ada.player.id[:4].upper()}] wins."
        await screen.sees(ghost_wins, "Race the ghost")
        await screen.press("escape", "y")
        await screen.sees("2 of 2 · v Ada")
        await screen.press("1")
        await screen.sees(ghost_wins, "b board", "race this ghost")
        await screen.press("escape", "escape", "j", *f"<#/ghost/{hers.id}/{rival.player.id}>.")
        await screen.press("enter")
        await screen.table()
        await screen.sees(f"{MARKUP[:10]}")


async def test_a_projector_follows_an_open_table_across_a_gap(shared_server, relay, player):
    host, guest = await player(shared_server, name="Ada"), await player(shared_server)
    room = await host.create_room("bobby", open_table=True)
    line = await relay(shared_server)
    link = f"{shared_server.http}/#/watch/room/{room.code}."
    async with terminal(await player(line, anonymous=True), link=link, app=WatchApp) as screen:
        await screen.sees("1 of 2", "Ada")
        await guest.join_room(room.code)
        races = [await each.next_race() for each in (host, guest)]
        await races[0].move("draw", "w-f2")
        await screen.sees("2/52", "· waste (0)")
        line.block()
        await screen.sees("Reconnecting…")
        for race in races:
            await race.stop()
        await races[0].result()
        line.unblock()
        await screen.sees("Ada wins.", "next race will show here")
        assert "ghost" not in screen.text and not line.requests["hello"]
    async with terminal(await player(line, anonymous=True), link=link, app=WatchApp) as screen:
        await screen.sees("Ada wins.")


async def test_an_earlier_daily_is_played_from_the_list_the_board_or_a_date(shared_server, player):
    client = await player(shared_server)
    async with terminal(client) as screen:
        for keys, ago in ((["e", "2"], 2), (["l"], 1), (["e", "a"], 30)):
            day = screen.app.today() - datetime.timedelta(ago)
            await screen.press(*keys)
            if keys == ["l"]:
                await screen.click_on("Daily")
                await screen.sees("Bobby · Daily")
                await screen.press("e")
                await screen.click_on("play this day's deal")
            elif "a" in keys:
                await screen.press(*"12202026", "enter")
                await screen.sees("Write a day of the calendar as year-month-day")
                await screen.press("ctrl+u", *f"{day:%Y/%m/%d}.", "enter")
            await screen.table()
            await screen.sees(f"past daily {day}")
            await screen.press("q", "y")
            await screen.sees("You scored 1.")
            await screen.press("escape")
            await eventually(lambda: "Race now" in screen.text)
