"""Playing by mouse, touch and keys, and ahead of a slow server."""

import random

import pytest
from playwright.async_api import expect

from samedeal_protocol.games import Run
from tests.browser.delay import DelayProxy
from tests.browser.tab import GAMES, PHONE

BOBBY, BLONDES = GAMES
# Bobby: KC on f1, then 4H TS QC 3H 3C KS. Blondes and Brunettes: 3H on t1 fits 4C on t9 alone.
SEED = "example-0"
ANIMATED = {"reduced_motion": "no-preference"}
KEYS = {"stock": "d", "w": "w"}


def by_taps(taps):
    """The moves of these taps in Bobby, made patiently. Each on a foundation is on its top card."""
    run = Run(BOBBY, SEED)
    for pile in taps:
        view = run.view()
        chain = view.piles[pile] if pile in ("f1", "f2") else None
        for move in (
            BOBBY.slide_to(view, pile, len(chain) - 1) if chain else BOBBY.obvious(view, pile)
        ):
            run.play(move)
    return run.moves


async def test_a_whole_run_by_keyboard_alone(shared_server, open_tab):
    tab = await open_tab(shared_server.http)
    keys = tab.page.keyboard

    async def tab_to(name):
        await expect(tab.control(name)).to_be_visible()
        for _ in range(30):
            await keys.press("Tab")
            if await tab.control(name).evaluate("control => control.matches(':focus')"):
                return await keys.press("Enter")
        pytest.fail(f"Tab never reaches {name}")

    await tab_to("Choose a seed")
    await keys.type(f"{SEED}\n")
    await tab.settled()
    await keys.type("ddd")
    await tab.settled()
    spoken = tab.page.get_by_role("log", name="Announcements")
    await expect(spoken).to_contain_text("Waste: queen of clubs.")
    await keys.press("Shift+W")
    await expect(spoken).to_contain_text("It fits foundation 1, foundation 2.")
    await keys.press("2")
    await keys.press("ArrowUp")
    await expect(tab.pile("w")).to_be_focused()
    for key in "ArrowRight", "Enter", "ArrowUp", "Space", "ArrowUp", "Space":
        await keys.press(key)
    await tab.settled()
    assert tab.moves == ["draw", "draw", "draw", "w-f2", "draw", "f2-f1"]
    assert (await tab.piles())["f1"] == "Foundation 1: queen of clubs. 2 cards, over king of clubs"

    await keys.press("u")
    await expect(tab.pile("f2")).to_have_attribute("aria-label", "Foundation 2: queen of clubs")
    await keys.press("h")
    await tab.sees("Hint: ")
    await keys.press("s")
    spread = tab.page.get_by_role("group", name="The whole waste").get_by_role("listitem")
    await expect(spread).to_have_text(["4 of hearts", "10 of spades", "3 of hearts"])
    await keys.press("Escape")
    await expect(spread).to_have_count(0)
    await keys.press("x")
    await keys.press("Enter")
    await tab.sees("Deal verified")
    await tab_to("New deal")
    await tab.settled()


async def test_taps_and_a_drag_by_touch(shared_server, open_tab):
    tab = await open_tab(
        shared_server.http, viewport=PHONE, has_touch=True, is_mobile=True, **ANIMATED
    )
    await tab.practise(BLONDES, SEED)
    touch = await tab.page.context.new_cdp_session(tab.page)

    async def finger(kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    await finger("touchStart", await tab.top_of("t9"))
    await finger("touchMove", await tab.top_of("t5"))
    await expect(tab.page.locator(".pile.target")).to_have_attribute("data-pile", "t8")
    await finger("touchMove", await tab.top_of("t8"))
    await finger("touchEnd")
    await tab.pile("t1").tap()
    await tab.pile("stock").tap()
    await tab.settled()
    assert tab.moves == ["t9-t8", "t1-t8", "draw"]
    await tab.control("Stop").tap()
    await tab.control("Stop and keep my score").tap()
    await tab.sees("Deal verified")


async def test_one_gesture_slides_a_chain_and_a_bad_drop_changes_nothing(shared_server, open_tab):
    tab = await open_tab(shared_server.http, **ANIMATED)
    await tab.practise(BOBBY, SEED)
    opening = ["draw", "draw", "draw", "w-f1", "draw", "draw", "draw", "w-f1", "draw"]
    await tab.play(opening)
    await tab.settled()
    await tab.drag(await tab.top_of("w"), await tab.top_of("f1"))
    assert (await tab.piles())["w"].startswith("Waste: jack of spades")

    box = await tab.pile("f1").bounding_box()
    card = box["height"] / 1.4
    second = box["x"] + box["width"] - 1.1 * card
    await tab.drag((second, box["y"] + 20), (second, box["y"] + 20 + 1.6 * card))
    await tab.settled()
    assert tab.moves == [*opening, "f1-f2", "f1-f2"]
    await tab.pile("w").click()
    await tab.pile("f2").click()
    await tab.settled()
    assert tab.moves[len(opening) + 2 :] == ["w-f2"]
    await tab.drag(await tab.top_of("f1"), await tab.top_of("stock"))
    await expect(tab.page.locator(".card.held, .target")).to_have_count(0)


async def test_a_slide_goes_to_the_card_named_and_is_undone_whole(shared_server, open_tab):
    tab = await open_tab(shared_server.http)
    await tab.practise(BOBBY, SEED)
    keys = tab.page.keyboard
    await tab.sees("Tap to draw")
    await tab.pile("stock").dispatch_event("keydown", {"key": "в", "code": "KeyD"})
    await tab.play(["draw", "draw", "w-f1", "draw", "draw", "draw", "w-f1"])
    await tab.settled()
    before, made = await tab.piles(), len(tab.moves)
    assert before["f1"].endswith("3 cards, over queen of clubs, king of clubs")

    async def slides(count):
        await tab.settled()
        assert tab.latest("moved")["seq"] == made + count
        await keys.press("u")
        await expect(tab.pile("f1")).to_have_attribute("aria-label", before["f1"])
        await tab.settled()
        assert await tab.piles() == before
        return made + 2 * count

    await keys.type("121212")
    await keys.type("1q")
    await tab.settled()
    await tab.page.reload()
    made = await slides(2)
    for key in "1", "ArrowLeft", "ArrowLeft", "Enter":
        await keys.press(key)
    made = await slides(3)
    queen = await tab.page.locator('.cards [data-card="QC"]').bounding_box()
    await tab.page.mouse.click(queen["x"] + 6, queen["y"] + 20)
    await slides(2)


async def test_a_move_shows_before_its_acknowledgement(shared_server, open_tab):
    async with DelayProxy(shared_server.port) as proxy:
        tab = await open_tab(proxy.http)
        await tab.practise(BLONDES, SEED)
        proxy.flowing.clear()
        await tab.pile("t1").click()
        piles = await tab.piles()
        assert piles["t9"].startswith("Pile 9: 3 of hearts")
        assert piles["t1"] == "Pile 1: a card being turned"
        assert piles["stock"] == "Stock: 83 cards. Last pass"
        assert tab.latest("moved") is None
        proxy.flowing.set()
        await expect(tab.pile("t1")).to_have_attribute("aria-label", "Pile 1: queen of spades")


async def test_fast_input_at_200_ms_makes_the_moves_of_patient_input(shared_server, open_tab):
    taps = random.Random(26).choices(["stock", "w", "f1", "f2"], [4, 4, 1, 1], k=70)
    expected = by_taps(taps)
    assert {"w-f1", "w-f2", "f1-f2", "f2-f1"} <= set(expected)
    async with DelayProxy(shared_server.port) as proxy:
        tab = await open_tab(proxy.http, **ANIMATED)
        await tab.practise(BOBBY, SEED)
        points = {pile: await tab.top_of(pile) for pile in set(taps)}
        proxy.round_trip_s = 0.2
        for number, pile in enumerate(taps):
            if pile in ("f1", "f2"):
                # A slide names a card, so a player makes one only once they see the last result.
                await expect(tab.page.locator('.card[data-card="??"]')).to_have_count(0)
            if number < 35 or pile in ("f1", "f2"):
                await tab.page.mouse.click(*points[pile])
            else:
                await tab.page.keyboard.press(KEYS[pile])
        await tab.settled()
        assert tab.moves == expected
        assert tab.latest("moved")["seq"] == len(expected)
        assert tab.latest("error") is None


async def test_a_spent_stock_brings_a_nudge_to_stop(shared_server, open_tab):
    run = Run(BLONDES, SEED)
    while move := "draw" if run.board.stock else BLONDES.hint(run.view()):
        run.play(move)
    assert run.outcome is None
    tab = await open_tab(shared_server.http)
    await tab.practise(BLONDES, SEED)
    await tab.play(run.moves)
    await tab.sees("The stock is spent")
    await tab.click("Stop now")
    await tab.sees("Deal verified")
