"""What surrounds the cards: the guided minute, hints, notices, sounds and the left hand."""

import pytest
from playwright.async_api import expect

from tests.browser.tab import GAMES

BOBBY, BLONDES = GAMES
SEED = "example-0"
SMALL_PHONE = {"width": 320, "height": 568}

_COVERED_OR_CUT_OFF = """async () => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const boxes = (parts) => [...document.querySelectorAll(parts)]
        .map((part) => [part, part.getBoundingClientRect()]).filter(([, box]) => box.height);
    const covers = boxes(".toast, .advice, .waste-spread");
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    return boxes(".cards .card, .pile, .clock, .score, .tools .button, .advice")
        .filter(([part, box]) => box.left < 0 || box.top < 0
            || box.right > innerWidth + 1 || box.bottom > innerHeight + 1
            || (part.matches(".tools *") && part.scrollWidth > part.clientWidth)
            || covers.some(([cover, over]) => cover !== part && meet(box, over)))
        .map(([part]) => part.outerHTML.slice(0, 80));
}"""
_COUNT_TONES = """() => { window.tones = 0;
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) { window.tones++; start.call(this, at) } }"""


@pytest.mark.usefixtures("axe")
async def test_a_newcomer_gets_the_guided_minute_once_before_a_race(shared_server, open_tab):
    tab = await open_tab(shared_server.http, newcomer=True, viewport=SMALL_PHONE)
    await tab.click("Easy")
    lesson = tab.page.get_by_role("dialog", name="Bobby in a minute")

    async def tap(card):
        box = await lesson.locator(f'[data-card="{card}"]').bounding_box()
        await tab.page.mouse.click(box["x"] + 6, box["y"] + 20)

    await tab.sees("Step 1 of 5")
    await lesson.locator('[data-pile="stock"]').click()
    await tap("7C")
    await tab.page.keyboard.press("d")
    await tab.sees("Tap the 3♣")
    assert await tab.violations() == []
    await tap("5S")
    await expect(lesson.locator('[data-pile="f2"]')).to_have_accessible_name("Foundation 2: empty")
    await tap("3C")
    await tap("2H")
    await tab.sees("The idea to remember")
    assert tab.latest("race_start") is None
    await tab.click("Play")
    await tab.settled()
    await tab.stop()
    await tab.sees("Deal verified")

    await tab.go("/")
    await tab.click("Practise")
    await tab.settled()
    await tab.go("/queue/blondes_and_brunettes")
    await tab.sees("Step 1 of 5")
    await tab.page.keyboard.press("Escape")
    await tab.sees("Best player wins.")
    assert "queue" not in [frame["type"] for frame in tab.sent]
    await tab.go("/rules/bobby")
    await tab.click("Learn it in a minute", "Skip")
    await expect(lesson).to_have_count(0)


async def test_nothing_is_covered_or_cut_off_on_a_small_phone(shared_server, open_tab):
    tab = await open_tab(shared_server.http, viewport=SMALL_PHONE)
    await tab.practise(BLONDES, SEED)
    await tab.play(["draw"] * 40)
    await tab.settled()
    await tab.click("Waste", "Hint")
    await tab.sees("Hint: ")
    for size, text in (SMALL_PHONE, 16), (SMALL_PHONE, 24), ({"width": 568, "height": 320}, 16):
        await tab.page.set_viewport_size(size)
        await tab.page.evaluate(f"document.documentElement.style.fontSize = '{text}px'")
        await tab.page.evaluate("import('./ui/notices.js').then(({ toast }) => toast('A notice.'))")
        assert await tab.page.evaluate(_COVERED_OR_CUT_OFF) == [], (size, text)


async def test_settings_switch_the_sound_off_and_move_the_stock_left(shared_server, open_tab):
    tab = await open_tab(shared_server.http, viewport=SMALL_PHONE)
    await tab.practise(BOBBY, SEED)
    await tab.page.evaluate(_COUNT_TONES)
    await tab.pile("stock").click()
    assert await tab.page.evaluate("tones") == 1
    assert (await tab.top_of("stock"))[0] > (await tab.top_of("w"))[0]

    await tab.click("Settings")
    await tab.choose("Off")
    await tab.choose("Left")
    await tab.click("Close")
    assert (await tab.top_of("stock"))[0] < SMALL_PHONE["width"] / 4
    await tab.pile("stock").click()
    await tab.settled()
    assert tab.moves == ["draw", "draw"]
    assert await tab.page.evaluate("tones") == 1
