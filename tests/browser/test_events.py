"""Events in the browser: an evening with a projector, a best of three, and an arena."""

import asyncio
import csv
import io
import re

import pytest
from playwright.async_api import expect

from tests.browser.tab import PHONE
from tests.rig.races import secret_line

PROJECTOR = {"width": 1920, "height": 1080}
NAMES = ["=1+1", "<b>Bo</b>", "李明", "مريم", "W" * 24, "Eve", "Finn", "Gus", "Hal", "Ivy"]
_CUT_OFF = """() => [...document.querySelectorAll('.projector :is(tr, li, .pane, .names, img)')]
    .filter((part) => {
        const { right, bottom } = part.getBoundingClientRect();
        return right > innerWidth || bottom > innerHeight;
    }).map((part) => part.outerHTML)"""


async def shows(projector, text):
    await projector.sees(text)
    assert await projector.page.evaluate(_CUT_OFF) == []


async def fits(tab, text):
    await tab.sees(text)
    assert (await tab.overflow())[0] == 0
    assert await tab.violations() == []


async def play_apart(redis, players):
    """Each plays further along the winning line than the next."""
    for index, player in enumerate(players):
        await player.dealt()
        await player.play(secret_line(redis, player.race)[: 12 + 4 * (len(players) - index)])


async def stop_all(players):
    await asyncio.gather(*(player.stop() for player in players))


async def downloaded(tab, name):
    async with tab.page.expect_download() as download:
        await tab.click(name)
    data = (await (await download.value).path()).read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.usefixtures("axe")
async def test_an_evening_with_a_projector(start_server, redis, open_tab, join):
    server = start_server(countdown=3)
    host = await open_tab(server.http, timezone_id="Asia/Tokyo")
    await host.click("Organise an event")
    await host.fill("Name of the event", "Friday <i>night</i>")
    await host.fill("Number of rounds", "2")
    await host.choose("At a set time")
    await host.fill("Date and time", "2020-01-03T19:00")
    await host.choose("Listed")
    await host.page.get_by_text("More", exact=True).click()
    await host.fill("Series", "Winter")
    await host.page.get_by_label("Open table").check()
    await host.click("Create the event")
    await fits(host, "That time has passed")
    tomorrow = await host.page.evaluate("new Date(Date.now() + 864e5).toLocaleDateString('sv')")
    await host.fill("Date and time", f"{tomorrow}T19:00")
    await host.click("Create the event")
    await host.sees(re.compile(r"7:00\sPM GMT\+9"))
    link, code = await host.link("The event's link"), host.latest("event")["code"]
    projector = await open_tab(f"{link}/projector", beside=host)
    await projector.page.set_viewport_size(PROJECTOR)
    await shows(projector, "Scan to join")

    ada = await open_tab(server.http, viewport=PHONE, timezone_id="UTC", newcomer=True)
    await fits(ada, re.compile(r"10:00\sAM UTC"))
    await ada.click("Invite a friend")
    await ada.fill("event code", f"{code[:4]} {code[4:]}.".lower())
    await ada.click("Join")
    await fits(ada, "Nobody has joined")
    await ada.fill("Your name", "Ada")
    await ada.click("Join the event", "Skip")
    await ada.sees("You are in.")
    others = [await join(server, name=name) for name in [*NAMES, "Troll"]]
    for player in others:
        await player.do("join_event", code=link)
    await shows(projector, "12 players")
    await host.click("Remove Troll", "Remove the player")
    others.pop()
    await host.sees("11 players")

    # Round 1 finds Ada on another page.
    await ada.go("/rules")
    await asyncio.gather(host.click("Start round 1"), shows(projector, "Round 1 of 2: Bobby"))
    await ada.sees("Round 1 of 2")
    await ada.settled()
    await ada.play(secret_line(redis, ada.race)[:70])
    await play_apart(redis, others)
    await projector.until_rows("Live ranking", lambda rows: "Ada" in rows[0])
    await expect(projector.page.locator(".pane .board")).to_have_count(4)
    await shows(projector, "11 runs under way")
    await host.click("End the round")
    await host.sees("Someone is still playing")
    await ada.stop()
    await ada.sees("Back to the event")
    last = next(player for player in others if player.race != ada.race)
    await stop_all(player for player in others if player is not last)
    await ada.sees("Deal sealed until the round is over")
    await last.stop()
    await ada.sees("Deal verified")
    await fits(ada, "Round 1 of 2: 1st, +20 points")
    await shows(projector, "Result of round 1")
    await projector.until_rows("Results", lambda rows: re.match(r"1 Ada.*\+20$", rows[0]))

    # She sits out round 2, and the projector is reloaded in the middle of it.
    await ada.click("Back to the event", "Pause")
    await ada.sees("You are paused")
    await ada.page.reload()
    await ada.sees("You are paused")
    await host.click("Start round 2")
    await play_apart(redis, others[::-1])
    await projector.page.reload()
    await shows(projector, "10 runs under way")
    await fits(host, "Round 2, live")
    await stop_all(others)

    final = await others[0].expect("event", state="finished")
    await shows(projector, "Final standings")
    names = [line["player"]["name"] for line in final["standings"]]
    podium = projector.page.get_by_role("list", name="Podium").locator("bdi")
    await expect(podium).to_have_text(names[:3])
    await expect(projector.page.locator(".chart .names bdi")).to_have_text(names[:8])
    assert "hello" not in [frame["type"] for frame in projector.sent]

    await fits(ada, "with 20 points")
    assert any("Ada you 20 · –" in row for row in await ada.rows("Event standings"))
    await host.until_rows("Season table", lambda rows: names[0] in rows[0])
    await host.sees("Season: Winter")
    for name in "Download as CSV", "Download the season as CSV":
        rows = await downloaded(host, name)
        assert len(rows) == 12
        assert any("李明" in row for row in rows)
    await ada.page.get_by_label("Round").select_option("1")
    await ada.until_rows("Results", lambda rows: "Ada" in rows[0])
    await ada.control("Replay").first.click()
    await ada.sees("Deal verified")


async def test_a_best_of_three_and_an_arena(server, redis, open_tab, join):
    ada = await open_tab(server.http)
    await ada.double_tap("Best of three")
    await ada.sees("It starts with 1 more player")
    assert len({frame["event"] for frame in ada.received if frame["type"] == "event"}) == 1
    link = await ada.link("The event's link")
    second_tab = await open_tab(link, beside=ada)
    await second_tab.sees("You are in, in another tab")
    await second_tab.page.close()
    bo = await join(server, name="Bo")

    async def ada_wins():
        """Bo is in for this one race, so that the next can't take its result away."""
        await bo.do("join_event", code=link)
        await bo.dealt()
        await bo.do("leave_event", event=link)
        await ada.settled()
        await ada.play(secret_line(redis, bo.race)[:50])
        await bo.move("draw")
        await bo.stop()
        await ada.stop()
        await ada.sees("You won!")

    await ada_wins()
    await ada.sees(re.compile("Round 2 of 3 starts in|It goes on when two players"))
    await ada.page.reload()
    await ada.sees("Round 1 of 3: 1st, +2 points")
    await ada_wins()
    await ada.sees("You are 1st of 2, with 4 points")
    await ada.click("Back to the event", "Cancel the event", "Cancel the event")
    await ada.sees("This event was called off")

    await ada.go("/event")
    await ada.fill("Name of the event", "Lunch arena")
    await ada.choose("Arena")
    await ada.click("Create the event", "Join the event")
    link = await ada.link("The event's link")
    projector = await open_tab(f"{link}/projector", viewport=PROJECTOR)
    await bo.do("join_event", code=link)
    await ada.click("Start the arena")
    await shows(projector, "2 runs under way")
    await ada_wins()
    await ada.click("Pause", "Back to the event")
    await ada.until_rows("Event standings", lambda rows: "you paused 2" in rows[0])
    await ada.until_rows("Results", lambda rows: rows[0].endswith("+2"))
    await ada.sees("The arena ends in")
    await ada.click("Come back")
    await ada_wins()
    await ada.sees("Your next race counts double")
    await shows(projector, "×2")
