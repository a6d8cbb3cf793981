"""Every screen: it fits, axe-core finds nothing serious, and its lists page."""

import re

import pytest
from playwright.async_api import expect

from samedeal_protocol.games import get_game
from tests.browser.lines import until_certain
from tests.browser.tab import DESKTOP, GAMES, PHONE
from tests.rig.races import secret_line, secret_seed

_OUTSIDE = """() => [...document.querySelectorAll('.race :is(.card, .legend *, button)')]
    .filter((part) => {
        const { left, top, right, bottom } = part.getBoundingClientRect();
        return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
    }).map((part) => part.outerHTML)"""


@pytest.mark.usefixtures("axe")
@pytest.mark.parametrize(
    ("viewport", "scheme", "game"),
    [(PHONE, "dark", "blondes_and_brunettes"), (DESKTOP, "light", "bobby")],
    ids=["dark phone", "light desktop"],
)
async def test_every_screen_is_accessible(viewport, scheme, game, server, redis, open_tab, join):
    tab = await open_tab(server.http, viewport=viewport, color_scheme=scheme)
    faults = []

    async def check(text):
        await tab.sees(text)
        faults.extend(f"{text}: {fault}" for fault in await tab.violations())
        assert (await tab.overflow())[0] == 0, text
        if viewport == PHONE:
            await tab.page.set_viewport_size({"width": 320, "height": 568})
            await tab.page.evaluate("document.documentElement.style.fontSize = '150%'")
            if (await tab.overflow())[0]:
                faults.append(f"{text}: too wide at 320 px with large text")
            await tab.page.evaluate("document.documentElement.style.fontSize = ''")
            await tab.page.set_viewport_size(viewport)

    await tab.choose_game(get_game(game))
    await check("Streak: 0 days")
    await tab.click("Settings")
    await check("Four colours")
    await tab.click("Close", "Invite a friend")
    await tab.page.get_by_text("Room options").click()
    await tab.fill("Your name", "W" * 24)
    await check("Open table")
    await tab.click("Create the room")
    await check("1 seat free")
    await tab.click("Leave the room", "Race now")
    await check("Nobody has come yet")
    rival = await join(server, name="Rival")
    await rival.do("queue", game=game)
    await tab.settled()
    # Both move at once: on a slow machine the checks outlast a rated race's wait for a first move.
    await rival.do("move", race=tab.race, seq=1, move="draw")
    await tab.play(secret_line(redis, tab.race)[:40])
    await check("Rated race")
    await tab.click("Waste")
    await check("The waste")
    await tab.click("Rules and keys")
    await check("Arrows")
    await tab.click("Close")
    await tab.go("/watch")
    await check("1 race under way")
    await tab.go(f"/watch/race/{tab.race}")
    await check("The boards stay hidden")
    await tab.click("Go back to it")
    await tab.stop()
    await check("You needn't wait here")
    await rival.do("stop", race=tab.race)
    await tab.page.get_by_text("Deal verified").click()
    await check("Commitment")
    await tab.click("Replay")
    await check("Play from here")
    for route, text in [
        (f"/ghost/{tab.race}", "Can you beat this run?"),
        ("/boards", "Not yet established"),
        ("/boards?board=rating", "You are 1st"),
        ("/player", "Provisional rating"),
        ("/rules", "A move from here"),
        ("/replay/none", "That didn't work"),
    ]:
        await tab.go(route)
        await check(text)
    assert faults == []


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
async def test_play_fits_the_window_from_deal_to_clear(game, server, redis, open_tab):
    tab = await open_tab(server.http)
    await tab.choose_game(game)
    await tab.click("Practise")
    await tab.settled()
    line = until_certain(game, secret_seed(redis, tab.race), secret_line(redis, tab.race))
    for part in [], line[: len(line) // 2], line[len(line) // 2 : -1]:
        await tab.play(part)
        await tab.settled()
        for size in PHONE, {"width": 640, "height": 360}, DESKTOP:
            await tab.page.set_viewport_size(size)
            await tab.page.evaluate(
                "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
            )
            assert await tab.overflow() == (0, 0)
            assert await tab.page.evaluate(_OUTSIDE) == []


async def test_a_full_room_on_a_phone(server, redis, open_tab, join):
    tab = await open_tab(server.http, viewport=PHONE, has_touch=True)
    await tab.click("Invite a friend")
    await tab.page.get_by_text("Room options").click()
    await tab.page.get_by_label("Seats").select_option("16")
    await tab.click("Create the room")
    code = (await tab.link("Send this link")).split("/")[-1]
    guests = [await join(server, name="Wש"[number % 2] * 24) for number in range(15)]
    for guest in guests[1:]:
        await guest.do("join_room", code=code)
    await tab.sees("1 seat free")
    await expect(tab.control("Start the race")).to_be_in_viewport(ratio=1)
    await guests[0].do("join_room", code=code)
    await tab.settled()
    await tab.sees("1st of 16")
    for guest in guests[:2]:
        for seq, move in enumerate(secret_line(redis, tab.race)[:20], start=1):
            await guest.do("move", race=tab.race, seq=seq, move=move)
    await tab.sees("3rd of 16")
    assert await tab.overflow() == (0, 0)

    # What lies over the cards gives way to a touch, and the spread waste to the run's end.
    spread, key = tab.page.locator(".waste-spread"), tab.page.locator(".race .key").first
    await tab.page.keyboard.press("d")
    await expect(key).to_be_visible()
    await tab.pile("stock").tap()
    await expect(key).to_be_hidden()
    await tab.click("Waste")
    await spread.tap()
    await expect(spread).to_be_hidden()
    await tab.click("Waste")
    await tab.stop()
    await expect(spread).to_be_hidden()

    for guest in guests:
        await guest.do("stop", race=tab.race)
    await tab.sees("You came 3rd of 16")
    await tab.sees("Deal verified")
    best = tab.latest("race_end")["standings"][0]["score"]
    assert best < int(await tab.page.locator(".chart .scores span").first.inner_text()) <= best + 4
    await tab.click("Replay")
    await expect(tab.page.locator(".pane .tag", has_text="you")).to_have_text("you")


async def test_a_projector_shows_every_board_of_a_full_open_table(server, open_tab, join):
    host, *guests = [await join(server, name=f"Player {number}") for number in range(16)]
    room = await host.do("create_room", game="blondes_and_brunettes", seats=16, open_table=True)
    address = f"{server.http}/#/watch/room/{room['code']}"
    tab = await open_tab(address, viewport={"width": 1920, "height": 1080})
    await tab.sees("15 seats free")
    for guest in guests:
        await guest.do("join_room", code=room["code"])
    await expect(tab.page.locator(".pane:visible")).to_have_count(16)
    await expect(tab.page.locator(".pane").last).to_be_in_viewport(ratio=0.99)
    await expect(tab.page.get_by_role("timer")).to_be_in_viewport()


async def test_the_deck_and_the_theme_are_kept(shared_server, open_tab):
    tab = await open_tab(f"{shared_server.http}/#/rules")

    async def looks():
        await tab.sees("A move from here")
        return await tab.page.evaluate(
            """() => [
                new Set([...document.querySelectorAll(".card .suit")]
                    .map((suit) => getComputedStyle(suit).fill)).size,
                getComputedStyle(document.documentElement).colorScheme,
                getComputedStyle(document.querySelector(".cards .card")).transitionDuration]"""
        )

    assert await looks() == [2, "light dark", "0s"]
    await tab.click("Settings")
    for name in "Four colours", "Dark", "Full":
        await tab.choose(name)
    await tab.page.reload()
    assert await looks() == [4, "dark", "0.19s"]


async def test_leaderboards_and_history_come_in_pages(server, redis, open_tab, join):
    async def take_daily(name, moves, bot=False):
        player = await join(server, name=name, bot=bot)
        race = (await player.do("daily", game="bobby"))["race"]
        for seq, move in enumerate(secret_line(redis, race)[:moves], start=1):
            await player.do("move", race=race, seq=seq, move=move)
        await player.do("stop", race=race)
        return player

    for number in range(24):
        player = await take_daily(f"Player {number}", 30)
    await take_daily("Robot", 0, bot=True)
    for number in range(16):
        race = (await player.do("practice", game="bobby", seed=str(number)))["race"]
        await player.do("move", race=race, seq=1, move="draw")
        await player.do("stop", race=race)

    tab = await open_tab(server.http)
    await tab.click("Play the daily")
    await tab.stop()
    await tab.click("Daily leaderboard")
    await tab.sees("1–20 of 25")
    await tab.click("Show those around me")
    await expect(tab.page.locator("tr.own")).to_contain_text("25")
    await tab.click("Previous")
    await tab.sees("1–20 of 25")
    await tab.click("Next")
    await tab.sees("21–25 of 25")
    assert await tab.page.evaluate("scrollY") == 0
    await tab.go("/boards?game=bobby&board=daily&offset=320")
    await expect(tab.page).to_have_url(re.compile("offset=20$"))
    await tab.sees("21–25 of 25")
    await tab.choose("Bots")
    await tab.until_rows(
        "Daily leaderboard", lambda rows: re.fullmatch(r"1 Robot bot \w{4} 1 0:00.0", "".join(rows))
    )

    await tab.go(f"/player/{(await player.do('get_profile'))['player']['id']}")
    await tab.sees("1–15 of 17")
    await tab.click("Next")
    await tab.until_rows("Races", lambda rows: len(rows) == 2 and rows[1].startswith("Daily"))
