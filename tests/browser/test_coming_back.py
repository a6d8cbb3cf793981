"""Reloads, lost connections, second tabs and other devices."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.delay import DelayProxy
from tests.rig.races import secret_line


async def race_the_house(tab):
    await tab.click("Easy")
    await tab.settled()


async def test_a_reload_in_mid_race_resumes_and_says_so(server, redis, open_tab):
    tab = await open_tab(server.http)
    await race_the_house(tab)
    line = secret_line(redis, tab.race)
    await tab.play(line[:30])
    await tab.settled()
    before = await tab.piles()
    await tab.page.reload()
    await tab.sees("Run resumed after move 30.")
    await tab.settled()
    assert await tab.piles() == before
    await tab.play(line[30:])
    await tab.sees("You won!")
    await tab.page.reload()
    await tab.sees("Deal verified")


async def test_moves_made_while_cut_off_are_stored_once(shared_server, open_tab):
    async with DelayProxy(shared_server.port) as proxy:
        tab = await open_tab(proxy.http)
        await race_the_house(tab)
        # In the second pass the cards are known, so drawing them needs no server.
        await tab.play(["draw"] * 51 + ["redeal", "draw"])
        await tab.settled()
        proxy.flowing.clear()
        await tab.tap_stock(3)
        await proxy.cut()
        await tab.sees("Connection lost")
        await tab.tap_stock(4)
        proxy.flowing.set()
        await tab.sees("Run resumed after move 53.")
        await tab.settled()
        assert (tab.latest("moved")["seq"], tab.latest("moved")["stock"]) == (60, 43)
        await expect(tab.page.locator("#banner")).to_be_empty()


async def test_a_race_is_won_on_a_server_that_keeps_dropping_us(start_server, redis, open_tab):
    tab = await open_tab(start_server(flaky=True).http)
    await race_the_house(tab)
    line = secret_line(redis, tab.race)
    await tab.play(line)
    await tab.sees("Deal verified")
    assert tab.latest("replay")["record"]["runs"][0]["moves"] == line
    assert sum(frame["type"] == "welcome" for frame in tab.received) > 1


async def test_play_goes_on_through_a_restart_of_redis_and_of_the_server(server, redis, open_tab):
    tab = await open_tab(server.http)
    await race_the_house(tab)
    first_pass = ["draw"] * 51 + ["redeal"]
    await tab.play(first_pass)
    await tab.settled()
    redis.kill()
    await tab.tap_stock(3)
    await tab.sees("can't store moves just now")
    redis.start()
    await tab.settled()
    server.kill()
    await tab.tap_stock(2)
    server.start()
    await tab.settled()
    await tab.stop()
    await tab.sees("Deal verified")
    runs = tab.latest("replay")["record"]["runs"]
    assert first_pass + ["draw"] * 5 in [run["moves"] for run in runs]


@pytest.mark.parametrize("deed", ["move", "stop", "reload"])
async def test_a_race_that_the_store_has_lost_is_said_to_be_gone(deed, server, redis, open_tab):
    tab = await open_tab(server.http)
    await tab.click("Practise")
    await tab.settled()
    # As on a replica that had heard of the player, but not yet of the race.
    player = tab.latest("welcome")["player"]["id"]
    redis.db.hdel(f"sd:player:{player}", "race", "latest", "unsettled")
    redis.db.hdel("sd:spare", tab.race)
    redis.db.delete(*redis.db.keys(f"*{tab.race}*"))
    await {"move": lambda: tab.play(["draw"]), "stop": tab.stop, "reload": tab.page.reload}[deed]()
    await tab.sees("This race is gone")
    await expect(tab.page.locator("#toasts")).to_be_empty()
    await tab.click("Home", "Practise")
    await tab.settled()


async def test_a_banned_player_is_told_and_comes_back_when_it_is_lifted(server, admin, open_tab):
    tab = await open_tab(server.http)
    await race_the_house(tab)
    player = tab.latest("welcome")["player"]["id"]
    await asyncio.to_thread(admin, "ban", player)
    await tab.sees("This player is banned")
    await tab.go("/player")
    await tab.page.reload()
    await tab.sees("You can't play here")
    await tab.click("Settings", "Close")
    await asyncio.to_thread(admin, "unban", player)
    await tab.click("Try again")
    await tab.sees("Provisional rating")
    await expect(tab.page.locator("#banner")).not_to_contain_text("banned")


async def test_a_second_tab_can_take_over_and_the_first_take_back(shared_server, open_tab):
    first = await open_tab(shared_server.http)
    await race_the_house(first)
    await first.play(["draw"])
    await first.settled()
    second = await open_tab(shared_server.http, beside=first)
    await second.click("Play here")
    await second.sees("Run resumed after move 1.")
    await first.sees("You are playing in another tab")
    await first.play(["draw"] * 5)
    await second.settled()
    await second.play(["draw"] * 2)
    await second.settled()
    await first.click("Play here")
    await first.sees("Run resumed after move 3.")
    await second.sees("You are playing in another tab")
    await first.settled()
    assert await first.piles() == await second.piles()


async def test_a_player_is_carried_to_another_device(shared_server, open_tab):
    home = await open_tab(shared_server.http)
    await home.click("Settings")
    await home.fill("Your name", "Traveller")
    await home.click("Save")
    await home.sees("You play as Traveller")
    await home.control("Play on another device").click()
    link = await home.link("Your private link")

    away = await open_tab(link[:-1])
    await away.click("Play as that player")
    await expect(away.page.locator(".toast.bad")).to_contain_text("doesn't know that key")
    await away.page.goto(link)
    await expect(away.page).to_have_url(f"{shared_server.http}/#/key")
    await away.click("Play as that player")
    await expect(away.page.locator("#account")).to_have_text("Traveller")
    await away.click("Practise")
    await away.settled()
    assert away.latest("welcome")["player"] == home.latest("renamed")["player"]


async def test_a_token_that_the_server_doesnt_know_makes_a_new_guest(shared_server, open_tab):
    tab = await open_tab(shared_server.http)
    await tab.page.evaluate("localStorage.setItem('samedeal.token', '\"stale\"')")
    await tab.page.reload()
    await tab.sees("you are a new guest")
    await race_the_house(tab)


async def test_a_private_server_asks_for_its_key_or_takes_it_from_a_link(start_server, open_tab):
    server = start_server(invite_key="club key")
    tab = await open_tab(server.http)
    await tab.fill("Invite key", "wrong")
    await tab.click("Enter")
    await expect(tab.page.locator("dialog .warning")).to_be_visible()
    await tab.fill("Invite key", "club key")
    await tab.click("Enter")
    await tab.sees("Streak: 0 days")

    invited = await open_tab(f"{server.http}/#/invite/club%20key")
    await invited.sees("Streak: 0 days")
    await race_the_house(invited)
