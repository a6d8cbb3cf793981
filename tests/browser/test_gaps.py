"""Pages show the truth after a reload, a lost connection, a second tab, midnight or an operator."""

import asyncio
import re

from playwright.async_api import expect

from tests.browser.delay import DelayProxy
from tests.rig.races import in_room
from tests.rig.waiting import eventually

DAY_MS = 86_400_000
HOLD_FRAMES = """() => {
    const [held, request] = [[], requestAnimationFrame];
    window.requestAnimationFrame = (draw) => held.push(draw);
    window.releaseFrames = () => {
        window.requestAnimationFrame = request;
        for (const draw of held) request(draw);
    };
}"""


def connection_of(redis, tab):
    return redis.db.hget(f"sd:player:{tab.player}", "conn")


async def test_looking_never_takes_the_seat_on_a_private_server(start_server, redis, open_tab):
    server = start_server(invite_key="club")
    async with DelayProxy(server.port) as relay:
        playing = await open_tab(f"{relay.http}/#/invite/club")
        await playing.sees("Streak: 0 days")
        await playing.click("Easy")
        await playing.settled()
        seat = connection_of(redis, playing)

        looking = await open_tab(f"{relay.http}/#/boards", beside=playing)
        await looking.sees("Nobody is on this board yet")
        await looking.sees("You are playing in another tab")
        for route, text in [
            (f"/watch/race/{playing.race}", "The boards stay hidden"),
            ("/player", "Daily streak"),
            ("/", "Streak: 0 days"),
        ]:
            await looking.go(route)
            await looking.page.reload()
            await looking.sees(text)
        await looking.click("Practise")
        await looking.sees("Finish or stop the race that you are in first.")
        assert connection_of(redis, playing) == seat

        # Both come back from a cut, and the seat goes to the one that had it.
        await relay.cut()
        await playing.sees("Run resumed")
        await playing.play(["draw"])
        await playing.settled()
        await looking.go(f"/race/{playing.race}")
        await looking.sees("You are playing in another tab")
        await playing.stop()
        await looking.sees("You came 2nd")
        assert looking.latest("welcome") is None


async def test_a_phone_that_wakes_leaves_the_run_where_it_went_on(shared_server, open_tab):
    async with DelayProxy(shared_server.port) as relay:
        phone = await open_tab(relay.http)
        await phone.click("Easy")
        await phone.settled()
        desk = await open_tab(f"{shared_server.http}/#/key/{phone.latest('welcome')['token']}")
        async with relay.down():
            await desk.click("Play as that player")
            await desk.settled()
        await phone.sees("You are playing in another tab or on another device")
        await desk.play(["draw"])
        await desk.settled()
        assert sum(frame["type"] == "welcome" for frame in desk.received) == 1


async def test_a_reloaded_replay_keeps_its_player_in_the_room(shared_server, open_tab, join):
    tab = await open_tab(shared_server.http)
    await tab.click("Practise")
    await tab.settled()
    await tab.play(["draw"] * 3)
    await tab.stop()
    await tab.click("Play")
    practice, code = tab.race, (await tab.invite()).rpartition("/")[2]
    await tab.go(f"/replay/{practice}")
    await tab.page.reload()
    await tab.sees(f"You are in room {code}")

    await tab.click("Next move", "Next move")
    await expect(tab.page.get_by_role("slider")).to_have_value("2")

    await (await join(shared_server)).do("join_room", code=code)
    await tab.settled()
    assert tab.race != practice


async def test_a_projector_has_the_standings_whenever_it_comes(shared_server, open_tab, join):
    ada, bo = await join(shared_server, name="Ada"), await join(shared_server, name="Bo")
    code = await in_room(ada, bo)
    async with DelayProxy(shared_server.port) as relay:
        projector = await open_tab(f"{relay.http}/#/watch/room/{code}")
        await projector.sees("The boards stay hidden")
        async with relay.down():
            await ada.play_to(2)
            await asyncio.gather(ada.stop(), bo.stop())
            await ada.result()
        await projector.until_rows("Standings", lambda rows: rows[0].startswith("1 Ada"))
        await projector.page.reload()
        await projector.until_rows("Standings", lambda rows: rows[0].startswith("1 Ada"))


async def test_the_daily_is_true_across_midnight_and_time_zones(server, redis, admin, open_tab):
    midnight = (redis.now() // DAY_MS + 2) * DAY_MS
    redis.advance_to(midnight - 300_000)
    tab = await open_tab(server.http, timezone_id="Etc/GMT+8", locale="en-US")
    await tab.sees(re.compile(r"Next deal at 4:00\sPM your time"))
    await tab.click("Play the daily")
    await tab.settled()
    first = tab.latest("race_start")
    await tab.click("Play")
    await tab.sees("Resume the daily")

    redis.advance(360)
    await tab.click("Resume yesterday's daily")
    await tab.settled()
    await tab.click("Play")
    redis.advance(600)
    await tab.sees("Your daily has ended")
    await tab.sees(re.compile(r"Streak: 1 day \(play by \w+,? 3:55\sPM to keep it\)"))

    # A whole UTC day is passed over, but not 48 hours.
    redis.advance_to(midnight + DAY_MS + 3 * 3_600_000)
    await tab.click("Play the daily")
    await tab.stop()
    await tab.sees("2 days")
    await tab.sees("Deal sealed")
    redis.advance(86_400)
    await tab.sees("Deal verified")
    await tab.go("/player")
    rows = await tab.until_rows("Races", lambda rows: len(rows) == 2)
    days = [int(re.search(r"(\d+), \d{4}", row)[1]) for row in rows]
    assert days == [int(start["date"][-2:]) for start in (tab.latest("race_start"), first)]

    await asyncio.to_thread(admin, "rename", tab.player, "Renamed")
    await tab.come_to_front()
    await expect(tab.page.locator("h1")).to_have_text(re.compile(r"^Renamed guest \w{4}$"))


async def test_a_page_suspended_for_over_a_minute_says_what_became_of_its_run(
    server, redis, open_tab
):
    async with DelayProxy(server.port) as relay:
        tab = await open_tab(relay.http)
        await tab.click("Easy")
        await tab.settled()
        async with tab.suspended():
            await relay.cut()
            await eventually(lambda: not connection_of(redis, tab), "the server to notice")
            redis.advance(70)
        await tab.sees("You were disconnected for over 60 seconds")
        await tab.sees("You came 2nd")


async def test_a_projector_that_falls_behind_draws_only_the_latest(shared_server, open_tab, join):
    ada, bo = await join(shared_server, name="Ada"), await join(shared_server, name="Bo")
    code = await in_room(ada, bo, game="blondes_and_brunettes", seed="behind", open_table=True)
    watcher = await join(shared_server)
    await watcher.do("watch_room", code=code)
    tab = await open_tab(f"{shared_server.http}/watch/room/{code}", reduced_motion="no-preference")
    board = tab.page.get_by_role("group", name="Board of Ada")
    await expect(board.locator(".card").first).to_be_visible()
    before = await board.locator(".card").count()
    await tab.page.evaluate(HOLD_FRAMES)

    for seq in range(1, 5):
        await ada.move("draw")
        await watcher.expect("watch_board", player=ada.id, seq=seq)
    await eventually(lambda: tab.latest("watch_board")["seq"] == 4, "the page to have it")
    assert await board.locator(".card").count() == before
    await tab.page.evaluate("releaseFrames()")
    await expect(board.locator(".card")).to_have_count(before + 4)
    await expect(board.locator(".cards")).to_have_class("cards still")
