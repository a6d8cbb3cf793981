"""Whole races, from the home page to the result."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from samedeal_client import connect
from samedeal_protocol.verify import load_record, verify
from tests.browser.tab import GAMES, LAN_HOST, PHONE
from tests.rig.races import secret_line, secret_seed, winnable

MARKUP = "<img src=x onerror=a()>"


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
async def test_two_browsers_race_through_a_shared_link_on_plain_http(game, server, redis, open_tab):
    ada = await open_tab(f"http://{LAN_HOST}:{server.port}/")
    assert await ada.page.evaluate("[isSecureContext, !!crypto.subtle]") == [False, False]
    await ada.choose_game(game)
    link = await ada.invite("Ada")
    await ada.click("Copy")
    await ada.sees("Copied.")
    grace = await open_tab(link, viewport=PHONE)
    await grace.join("Grace")
    await ada.settled()
    await grace.settled()
    assert await ada.piles() == await grace.piles()

    line = secret_line(redis, ada.race)
    await grace.play(line[:60])
    await grace.settled()
    score = grace.latest("moved")["score"]
    await expect(ada.page.locator(".racers li", has_text="Grace")).to_contain_text(f"{score}/")
    await ada.play(line)
    await ada.sees("You won!")
    await grace.sees("You came 2nd")
    for tab in ada, grace:
        await tab.sees("Deal verified")
        first, second = await tab.rows("Standings")
        assert first.startswith(f"1 Ada Cleared {game.cards} ")
        assert second.startswith(f"2 Grace Beaten to it {score} ")
        await expect(tab.page.locator(".chart > svg .trace")).to_have_count(2)
        await expect(tab.page.locator(".chart .names bdi")).to_have_text(["Ada", "Grace"])

    finished = ada.latest("race_start")
    await grace.click("Rematch")
    await ada.click("Accept the rematch")
    await ada.settled()
    await grace.settled()
    assert ada.latest("race_start")["commitment"] != finished["commitment"]


async def test_a_browser_races_a_python_client_for_a_rating(server, redis, open_tab):
    tab = await open_tab(server.http)
    async with connect(server.address, name="Python") as client:
        await tab.click("Race now")
        race = await client.queue("bobby")
        await tab.settled()
        line = secret_line(redis, tab.race)
        await tab.play(line[:5])
        await tab.settled()
        await race.move(*line)
        result = await race.result()
    await tab.sees("You came 2nd")
    await tab.sees(f"{result.standings[1].rating}? −{-result.standings[1].rating_change}")

    await tab.click("Leaderboards")
    await tab.sees("For a place here, you need 10 more races and 5 more opponents.")
    await tab.until_rows("Not yet established", lambda rows: rows[0].startswith("Python Needs 10 "))
    await tab.choose("Rating")
    await tab.sees("You are 2nd of 2.")
    await tab.choose("Fastest")
    await tab.until_rows("Fastest leaderboard", lambda rows: rows[0].startswith("1 Python 52 "))
    await tab.click("Python")
    await tab.sees("1 rated race")


async def test_a_newcomer_alone_is_playing_the_house_in_two_clicks(server, open_tab):
    tab = await open_tab(server.http)
    await tab.click("Race now")
    await tab.sees("Nobody has come yet")
    await tab.click("Medium")
    await tab.settled()
    await expect(tab.page.locator(".racers .player").last).to_contain_text("House (")
    await tab.stop()
    await tab.sees("You came 2nd")
    await tab.sees("Deal verified")


async def test_a_daily_reaches_the_board_and_opens_the_day_after(server, redis, open_tab):
    redis.advance_to((redis.now() // 86_400_000 + 1) * 86_400_000 + 3_600_000)
    tab = await open_tab(server.http)
    await tab.sees(re.compile(r"2[23] h \d+ min left"))
    await tab.click("Play the daily")
    await tab.settled()
    await tab.play(secret_line(redis, tab.race)[:60])
    await tab.stop()
    await tab.sees("1st of 1")
    await tab.sees("Deal sealed")
    score, date = tab.latest("moved")["score"], tab.latest("race_start")["date"]
    shared = (await tab.link("Share your result")).splitlines()
    assert shared[0] == f"Samedeal Bobby {date}"
    assert re.fullmatch("[🟩⬜]{10}", shared[1])
    assert re.fullmatch(rf"{score}/52 in [\d:.]+ · streak 1", shared[2])
    assert shared[3:] == [f"{server.http}/daily/bobby/{date}"]

    await tab.click("Daily leaderboard")
    await tab.until_rows("Daily leaderboard", lambda rows: f"you {score} " in rows[0])
    await tab.choose("Season")
    await tab.until_rows("Season leaderboard", lambda rows: f"you {score} " in rows[0])
    await tab.click("Play")
    await tab.sees("Streak: 1 day")

    daily = tab.latest("race_start")
    redis.advance(86_400)
    await tab.page.reload()
    await tab.click("Past dailies", "Play it unranked")
    await tab.settled()
    assert tab.latest("race_start")["mode"] == "past_daily"
    assert tab.latest("race_start")["commitment"] == daily["commitment"]


async def test_a_run_is_shared_as_a_ghost_and_replayed(server, redis, open_tab):
    ada = await open_tab(server.http)
    await ada.click("Practise")
    await ada.settled()
    line = secret_line(redis, ada.race)
    await ada.play(line[:40])
    await ada.stop()
    grace = await open_tab(await ada.link("A link to race this run"))
    await grace.click("Race the ghost")
    await grace.settled()
    await expect(grace.page.locator(".racers .tag").last).to_contain_text("ghost")
    assert secret_seed(redis, grace.race) == ada.latest("race_end")["seed"]
    await grace.play(line)
    await grace.sees("You won!")

    await grace.click("Replay")
    scores, scrubber = grace.page.locator(".pane .score"), grace.page.get_by_role("slider")
    await expect(scores).to_have_text(["1", "1"])
    await scrubber.press("End")
    await expect(scores).to_have_text(["52", str(ada.latest("moved")["score"])])
    await grace.page.get_by_role("button", name="Play", exact=True).click()
    await expect(scores.first).not_to_have_text("52")
    await expect(scrubber).not_to_have_value("0")
    async with grace.page.expect_download() as saving:
        await grace.click("Save the record")
    verify(load_record((await (await saving.value).path()).read_bytes()))


async def test_a_seed_that_breaks_the_commitment_is_not_verified(server, redis, open_tab):
    tab = await open_tab(server.http)
    await tab.click("Practise")
    await tab.settled()
    redis.db.hset(f"sd:race:{tab.race}", "seed", "another")
    await tab.stop()
    await tab.sees("Verification failed")


async def test_a_host_starts_an_open_table_that_a_projector_shows(shared_server, open_tab):
    seed, line = winnable("bobby")
    host = await open_tab(shared_server.http)
    await host.click("Invite a friend")
    await host.page.get_by_text("Room options").click()
    await host.page.get_by_label("Seats").select_option("4")
    await host.page.get_by_label("Clock").select_option("120")
    await host.fill("Seed", seed)
    await host.page.get_by_label("Open table").check()
    await host.click("Create the room")
    code = (await host.link("Send this link")).rpartition("/")[2]
    projector = await open_tab(f"{shared_server.http}/#/watch/room/{code}", beside=host)

    guest = await open_tab(shared_server.http)
    await guest.click("Invite a friend")
    await guest.fill("Room code", f"{code[:3]} {code[3:]}".lower())
    await guest.click("Join")
    for notice in "Bobby · 2:00", "chose this deal's seed", "anyone watching sees every board":
        await guest.sees(notice)
    await guest.join("Grace")
    await host.click("Start the race")
    await guest.sees("Chosen seed · Open table")
    await guest.settled()
    await guest.play(line[:30])
    await guest.settled()
    seen = projector.page.get_by_role("group", name="Board of Grace").locator('[data-pile="f1"]')
    await expect(seen).to_have_attribute("aria-label", (await guest.piles())["f1"])

    await guest.stop()
    await guest.sees("You needn't wait here")
    await guest.page.reload()
    await guest.sees("You needn't wait here")
    await guest.go("/rules")
    await host.stop()
    await projector.sees("Deal verified")
    await guest.sees("Your race has finished")
    await guest.click("Go back to it")
    await guest.sees("You won!")
    await guest.click("Back to the room")
    await host.click("Back to the room", "Leave the room")
    await guest.sees("3 seats free")


async def test_a_name_full_of_markup_is_text_everywhere(server, redis, open_tab, join):
    tab, watcher = await asyncio.gather(open_tab(server.http), open_tab(server.http))
    await tab.click("Settings")
    await tab.fill("Your name", "x" * 25)
    await tab.click("Save")
    await expect(tab.page.locator("dialog .problem")).to_contain_text("1 to 24 characters")
    await tab.fill("Your name", MARKUP)
    await tab.click("Save")
    await tab.sees(f"You play as {MARKUP}")
    await tab.click("Close", "Race now")
    rival = await join(server, name="Rival")
    await rival.do("queue", game="bobby")
    await tab.settled()
    first, *rest = secret_line(redis, tab.race)
    await tab.play([first])
    await rival.do("move", race=tab.race, seq=1, move=first)

    async def shows_it_as_text(viewer):
        await expect(viewer.page.locator("#page").get_by_text(MARKUP).first).to_be_visible()
        await expect(viewer.page.locator("img")).to_have_count(1)

    await shows_it_as_text(tab)
    await watcher.click("Watch")
    await shows_it_as_text(watcher)
    await watcher.page.get_by_role("link", name="Rival").click()
    await watcher.sees("The boards stay hidden")
    await shows_it_as_text(watcher)
    await expect(watcher.page.locator(".card")).to_have_count(0)
    await tab.play(rest)
    await watcher.sees("Deal verified")
    await expect(watcher.page.locator(".pane:visible")).to_have_count(2)
    await shows_it_as_text(watcher)
    for step, heading in ("Replay", "Replay"), ("Leaderboards", "Leaderboards"), (MARKUP, MARKUP):
        await watcher.control(step).first.click()
        await expect(watcher.page.locator("h1")).to_contain_text(heading)
        await shows_it_as_text(watcher)
