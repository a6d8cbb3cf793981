"""Klondike, Spider and Signora, each raced to a clear by mouse, touch and keys in turn.

With SAMEDEAL_EACH_INPUT=1, each game is raced three times, by one of these alone.
"""

import json
import os
from dataclasses import astuple
from pathlib import Path

import pytest
from playwright.async_api import expect

from samedeal_protocol.games import CardMove, Run, card_move, get_game
from tests.browser.lines import until_certain
from tests.browser.tab import PHONE

VECTORS = Path(__file__).parents[2] / "protocol" / "vectors"
INPUTS = (
    ["mouse", "touch", "keys"] if os.environ.get("SAMEDEAL_EACH_INPUT") else ["mouse touch keys"]
)

# Once every card is known: a point on the strip that shows of the lowest card to be moved, and
# one on the target.
_POINTS = """async ([source, target, count]) => {
    while (document.querySelector('.cards [data-card="??"]')) await new Promise(setTimeout);
    const boxOf = (pile) => document.querySelector(`[data-pile="${pile}"]`).getBoundingClientRect();
    const [from, to] = [boxOf(source), boxOf(target)];
    const card = [...document.querySelectorAll(".cards .card")]
        .sort((a, b) => a.style.zIndex - b.style.zIndex)
        .map((card) => card.getBoundingClientRect())
        .filter(({ x, y, width }) => x + width / 2 > from.left && x + width / 2 < from.right
            && y + 2 > from.top && y < from.bottom)
        .at(-count) ?? from;
    return [[card.x + card.width / 2, card.y + 3], [to.x + to.width / 2, to.y + 3]];
}"""


class Hands:
    """Makes a move as a player would: with one tap or key where that is enough."""

    def __init__(self, tab, touch, run):
        self.tab, self.touch, self.run = tab, touch, run

    async def points(self, move):
        parsed = card_move(move) or CardMove("stock", "stock", 1)
        return await self.tab.page.evaluate(_POINTS, astuple(parsed))

    def is_one_tap(self, move):
        if not (parsed := card_move(move)):
            return True
        view = self.run.view()
        index = len(view.piles[parsed.source]) - parsed.count
        return self.run.game.tap_card(view, parsed.source, index) == [move]

    async def by_mouse(self, move, drag):
        start, end = await self.points(move)
        if drag or not self.is_one_tap(move):
            await self.tab.drag(start, end)
        else:
            await self.tab.page.mouse.click(*start)

    async def by_touch(self, move, drag):
        start, end = await self.points(move)
        dragged = [("touchMove", [end])] if drag or not self.is_one_tap(move) else []
        for kind, points in ("touchStart", [start]), *dragged, ("touchEnd", []):
            touches = [{"x": x, "y": y} for x, y in points]
            await self.touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches}
            )

    async def by_keys(self, move, drag):
        keys = self.tab.page.keyboard
        if not (parsed := card_move(move)):
            return await keys.press("d")
        source, target, count = astuple(parsed)
        obvious = self.run.game.obvious(self.run.view(), source) == [move]
        if obvious and not drag and source[0] != "f":
            return await keys.press(source[-1])
        await self.points(move)
        await self.tab.pile(source).press("Space")
        for _ in range(await self.tab.page.locator(".card.picked").count() - count):
            await keys.press("ArrowDown")
        if target[0] == "t":
            return await keys.press(target[-1])
        return await self.tab.pile(target).press("Space")


async def ghost_of_one_move(player, game, seed):
    await player.begin("practice", game=game.id, seed=seed)
    await player.move("draw")
    await player.stop()
    return (await player.result())["race"]


@pytest.mark.parametrize("name", ["signora", "klondike", "klondike_3", "spider_1", "spider_2"])
@pytest.mark.parametrize("inputs", INPUTS)
async def test_a_race_to_a_clear_that_finishes_itself(name, inputs, shared_server, open_tab, join):
    game = get_game(name)
    lines = json.loads((VECTORS / f"{name}.json").read_text())["games"]
    shortest = min(lines, key=lambda line: line["moves"].count(" "))
    seed, whole = shortest["seed"], shortest["moves"].split()
    line = until_certain(game, seed, whole)
    assert len(line) < len(whole)
    ghost = await ghost_of_one_move(await join(shared_server), game, seed)
    tab = await open_tab(f"{shared_server.http}/#/ghost/{ghost}", viewport=PHONE, has_touch=True)
    await tab.click("Race the ghost")
    await tab.settled()
    run = Run(game, seed)
    hands = Hands(tab, await tab.page.context.new_cdp_session(tab.page), run)
    ways = [getattr(hands, f"by_{each}") for each in inputs.split()]
    table = await tab.page.locator(".table").bounding_box()

    for number, move in enumerate(line):
        if number == 30:
            await tab.settled()
            before = await tab.piles()
            await tab.page.reload()
            await tab.settled()
            assert await tab.piles() == before
            face_down = tab.page.locator('[data-card="##"]')
            await expect(face_down).to_have_count(sum(run.view().hidden.values()))
        make = ways[number % len(ways)]
        await make(move, drag=number % 2 and card_move(move))
        run.play(move)
        if number % 10 == 0:
            await tab.settled()
            assert tab.moves[: number + 1] == line[: number + 1]
            assert (await tab.page.locator(".table").bounding_box())["y"] == table["y"]

    await tab.sees("You won!")
    await tab.sees("Deal verified")
    assert tab.moves[: len(line)] == line
    assert tab.latest("error") is None
    await tab.click("Replay")
    dealt = sum(Run(game, seed).view().hidden.values())
    await expect(tab.page.locator('.pane [data-card="##"]')).to_have_count(2 * dealt)


async def test_a_watcher_sees_cards_turn_up_at_an_open_table(shared_server, open_tab, join):
    game = get_game("spider_2")
    line = json.loads((VECTORS / "spider_2.json").read_text())["games"][0]
    ada, grace = await join(shared_server, name="Ada"), await join(shared_server)
    room = await ada.do("create_room", game=game.id, seats=2, seed=line["seed"], open_table=True)
    tab = await open_tab(f"{shared_server.http}/#/watch/room/{room['code']}")
    await grace.do("join_room", code=room["code"])
    await ada.dealt()
    run = Run(game, line["seed"])
    for move in line["moves"].split()[:20]:
        await ada.move(move)
        run.play(move)
    view, board = run.view(), tab.page.get_by_role("group", name="Board of Ada")
    await expect(board.locator('[data-card="##"]')).to_have_count(sum(view.hidden.values()))
    face_up = board.locator('.card:not([data-card="##"], .leaving)')
    await expect(face_up).to_have_count(sum(map(len, view.piles.values())))
