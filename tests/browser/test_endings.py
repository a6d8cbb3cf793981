"""Every deadline is shown before it costs anything, and every ending is explained."""

import math
import re

from playwright.async_api import expect

from samedeal_protocol.games import Run, get_game
from tests.browser.delay import DelayProxy
from tests.browser.tab import PHONE
from tests.rig.waiting import eventually

_COUNT_TICKS = """() => { window.ticks = 0; const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { ticks++; start.call(this, when) } }"""
# The page's own timers are the measure, since a loaded machine holds them up as well.
_TENTHS_TO_NOTICE = """() => new Promise((resolve) => {
    const head = document.querySelector(".race-head");
    let tenths = 0;
    setInterval(() => (++tenths, /lost/.test(head.textContent) && resolve(tenths)), 100);
})"""


async def rated_race(tab, rival):
    await tab.page.evaluate("location.hash = '/queue/bobby'")
    await rival.do("queue", game="bobby")
    await rival.dealt()
    await tab.settled()
    await rival.move("draw")


async def test_rated_races_show_their_deadlines_and_say_how_they_ended(
    server, redis, open_tab, join
):
    tab, rival = await open_tab(server.http, viewport=PHONE), await join(server)
    await rated_race(tab, rival)
    await tab.sees(re.compile(r"Move, or your run ends in 0:[0-3]\d"))
    await tab.click("Rules and keys")
    await expect(tab.page.locator("dialog .notice")).to_be_in_viewport(ratio=1)
    await tab.page.evaluate(_COUNT_TICKS)
    redis.advance_to(tab.latest("race_start")["first_move_by"] - 5000)
    await eventually(lambda: tab.page.evaluate("ticks"), "the last seconds to be heard")
    redis.advance(5)
    await tab.sees("You made no first move in time")
    await tab.page.reload()
    await tab.sees("You made no first move in time")
    await expect(tab.page.locator(".race .card").first).to_be_attached()

    # The result is announced in the middle of a practice, and still after a reload.
    await tab.go("/")
    await tab.click("Practise")
    await tab.settled()
    await rival.stop()
    await tab.sees("Your race has finished")
    await tab.page.reload()
    await tab.sees("Your race has finished")
    await tab.click("Go back to it")
    await tab.sees("You made no first move in time")

    await rated_race(tab, rival)
    await tab.play(["draw"])
    await tab.settled()
    await expect(tab.page.locator(".race-head .notice")).to_have_count(0)
    await tab.go("/")
    await tab.sees(re.compile(r"You have a run in progress. Time left: \d:\d\d"))
    await tab.click("Easy", "Go to that race")
    redis.outage(20)
    await rival.stop()
    await tab.stop()
    await tab.sees("The race is unrated, because the server was down")


async def test_a_silent_loss_is_noticed_and_what_it_cost_is_told(server, redis, open_tab):
    async with DelayProxy(server.port) as relay:
        tab = await open_tab(relay.http, viewport=PHONE)
        await tab.click("Easy")
        await tab.settled()
        async with relay.stalled():
            assert await tab.page.evaluate(_TENTHS_TO_NOTICE) <= 30
            await tab.sees(re.compile(r"Time left to reconnect: 0:\d\d"))
            await tab.tap_stock(5)
            await tab.click("Stop", "Stop and keep my score", "Play on")
        await tab.sees("Run resumed.")
        await tab.play(["draw"] * 51 + ["redeal"])
        await tab.settled()
        assert tab.latest("moved")["seq"] == 52
        assert "stop" not in [frame["type"] for frame in tab.sent]

        async with relay.down():
            await tab.sees("Connection lost")
            await tab.tap_stock(50)
            player = f"sd:player:{tab.player}"
            await eventually(lambda: not redis.db.hget(player, "conn"), "the server to notice")
            redis.advance(66)
        await tab.sees("Your last 50 moves didn't reach the server in time, and didn't count.")
        await tab.page.reload()
        await tab.sees("Your last 50 moves")


async def test_a_double_tap_is_one_offer_and_one_start(shared_server, open_tab, join):
    tab = await open_tab(shared_server.http, viewport=PHONE, has_touch=True)
    code = (await tab.invite()).rpartition("/")[2]
    rival = await join(shared_server)
    await rival.do("join_room", code=code)
    await rival.dealt()
    await rival.stop()
    await tab.stop()
    await tab.double_tap("Rematch")
    await tab.control("Cancel the rematch").wait_for()
    assert "cancel_rematch" not in [frame["type"] for frame in tab.sent]
    await tab.go("/")
    await tab.double_tap("Practise")
    await tab.settled()
    asked = [frame["type"] for frame in tab.sent]
    assert (asked.count("rematch"), asked.count("practice"), tab.moves) == (1, 1, [])


async def test_a_double_click_on_a_button_selects_no_text(shared_server, open_tab):
    tab = await open_tab(shared_server.http, viewport=PHONE)
    for name in "Choose a seed", "How to play":
        await tab.double_tap(name)
        assert await tab.page.evaluate("getSelection().toString()") == ""
        await tab.page.keyboard.press("Escape")
    await tab.page.get_by_role("heading", level=1).dblclick(position={"x": 10, "y": 10})
    assert await tab.page.evaluate("getSelection().toString()") != ""


async def test_a_phone_has_room_for_the_opponent_and_for_what_is_offered_after(
    server, open_tab, join
):
    rival, tab = await join(server, name="Ada"), await open_tab(server.http, viewport=PHONE)
    await rival.do("queue", game="bobby")
    await tab.click("Race now")
    await rival.dealt()
    await tab.settled()
    name = tab.page.locator(".racers").get_by_text("Ada")
    assert await name.evaluate("name => name.scrollWidth <= name.clientWidth")
    await rival.move("draw")
    await rival.stop()
    await tab.sees("Stopped")
    assert await name.evaluate("name => name.scrollWidth <= name.clientWidth")

    await tab.stop()
    await tab.sees("Can it be won?")
    await expect(tab.control("Try that move again")).to_have_count(0)
    await tab.go("/")
    assert (await tab.control("Claim your player").bounding_box())["height"] < 50
    await tab.click("No thanks")
    await tab.go("/player")
    await tab.sees("Here since")
    await tab.click("Claim your player")
    await tab.sees("No email is needed")


async def test_the_ping_is_shown_and_waiting_is_credited(shared_server, open_tab):
    async with DelayProxy(shared_server.port, round_trip_s=0.2) as relay:
        tab = await open_tab(relay.http)
        await tab.click("Easy")
        await tab.sees(re.compile(r"Ping\s[2-9]\d\d\sms"))
        await tab.play(["draw"] * 3)
        await tab.settled()
        await tab.stop()
        await tab.sees("Deal verified")
        own = next(s for s in tab.latest("race_end")["standings"] if "ghost" not in s["player"])
        credit = f"{math.ceil(own['lag_ms'] / 10) / 100:.2f} s credit"
        await tab.sees(credit)
        await tab.click("Replay")
        await tab.sees(re.compile(rf"{own['player']['name']}\s*guest: {credit}"))


def dead_end():
    """A seed, and a line of Bobby after which no move is legal."""
    for seed in map(str, range(200)):
        run = Run(get_game("bobby"), seed)
        while not run.outcome and run.seq < 160:
            legal = run.board.legal()
            run.play(next((m for m in ("draw", "redeal", "w-f2", "w-f1") if m in legal), legal[0]))
        if run.outcome == "stuck":
            return seed, run.moves
    raise AssertionError("no deal ran out of moves")


async def test_a_practice_with_no_move_left_goes_on_from_the_move_before(shared_server, open_tab):
    seed, line = dead_end()
    tab = await open_tab(shared_server.http)
    await tab.practise(get_game("bobby"), seed)
    await tab.play(line[:-1])
    await tab.settled()
    before = await tab.piles()
    await tab.play(line[-1:])
    await tab.sees("No legal move was left.")
    await tab.click("Take back the last move")
    await eventually(lambda: tab.latest("race_start").get("head_start") == len(line) - 1)
    await tab.settled()
    assert await tab.piles() == before
