"""One browser tab, used as a player would use it."""

import contextlib
import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from playwright.async_api import expect

from samedeal_protocol.games import get_game
from tests.rig.waiting import eventually

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
GAMES = [get_game("bobby"), get_game("blondes_and_brunettes")]
DESKTOP = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 640}
# Only loopback counts as secure on plain HTTP, so under this name a page is as on a club's LAN.
LAN_HOST = "club.test"

_SHOWN = """() => [...document.querySelectorAll('.race .pile')].map(
    (pile) => [pile.dataset.pile, pile.ariaLabel])"""
_OVERFLOW = """() => { const root = document.documentElement;
    return [root.scrollWidth - root.clientWidth, root.scrollHeight - root.clientHeight] }"""
PLAY = """(moves) => {
    const pile = (name) => document.querySelector(`.race [data-pile="${name}"]`);
    const press = (key) => new KeyboardEvent("keydown", { key, bubbles: true });
    const board = document.querySelector(".race .board");
    const notices = document.querySelector(".race-head .notices");
    return moves.reduce(async (earlier, move) => {
        await earlier;
        const [source, target, count = 1] = move.split(/[-:]/);
        const unknown = () => board.querySelector('[data-card="??"]:not(.leaving)');
        while (/lost|can't store/.test(notices.textContent) || (target && unknown())) {
            await new Promise((resolve) => setTimeout(resolve));
        }
        if (!target) return pile("stock").click();
        pile(source).dispatchEvent(press(" "));
        const spare = board.querySelectorAll(".card.picked").length - count;
        for (let left = spare; left > 0; left--) pile(source).dispatchEvent(press("ArrowDown"));
        pile(target).click();
    }, null);
}"""


class Tab:
    def __init__(self, page, url):
        self.page = page
        self.faults, self.sent, self.received = [], [], []
        self._host = urlsplit(url).netloc
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.faults.append(error.stack or str(error)))
        page.on("request", lambda request: self._on_address(request.url))
        page.on("websocket", self._on_socket)

    def _on_console(self, line):
        # Chromium itself reports each attempt to reach a server that a test has cut off.
        if line.type == "error" and not line.text.startswith("WebSocket connection to"):
            self.faults.append(line.text)

    def _on_address(self, url):
        if urlsplit(url).netloc not in (self._host, ""):
            self.faults.append(f"a request to {url}")

    def _on_socket(self, socket):
        self._on_address(socket.url)
        socket.on("framesent", lambda text: self.sent.append(json.loads(text)))
        socket.on("framereceived", lambda text: self.received.append(json.loads(text)))

    def latest(self, kind):
        return next((frame for frame in reversed(self.received) if frame["type"] == kind), None)

    @property
    def race(self):
        return self.latest("race_start")["race"]

    @property
    def player(self):
        return self.latest("welcome")["player"]["id"]

    @property
    def moves(self):
        """The moves of the latest race, as last sent under each `seq`."""
        sent = [f for f in self.sent if f["type"] == "move" and f["race"] == self.race]
        return list({frame["seq"]: frame["move"] for frame in sent}.values())

    def control(self, name):
        """The button or link of this name, in the open dialog if there is one."""
        scope = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
        # One that ends in a guest's name has a badge with a random code after it.
        named = re.compile(rf"^{re.escape(name).replace('/', '[/]')}( \[?guest( \w{{4}})?\]?)?$")
        button, link = (scope.get_by_role(r, name=named) for r in ("button", "link"))
        return button.or_(link)

    async def click(self, *names):
        """A page that is being left stays in sight, and may have a control of the same name."""
        current = self.page.locator(':not(#page[aria-busy="true"] *)')
        for name in names:
            await self.control(name).and_(current).click()

    async def double_tap(self, name):
        """The second click comes a moment later, on whatever is there by then."""
        control = self.control(name).first
        await control.scroll_into_view_if_needed()
        box = await control.bounding_box()
        await self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for count in 1, 2:
            await self.page.mouse.down(click_count=count)
            await self.page.mouse.up(click_count=count)
            await self.page.wait_for_timeout(150)

    async def come_to_front(self):
        """A headless browser has every tab in front, and so never says this by itself."""
        await self.page.evaluate("dispatchEvent(new Event('focus'))")

    async def choose(self, name):
        await self.page.get_by_role("radio", name=name).check()

    async def choose_game(self, game):
        await self.choose(game.family)
        if game.variant:
            await self.choose(game.variant)

    async def fill(self, label, text):
        await self.page.get_by_label(label).fill(text)

    async def go(self, route):
        await self.page.evaluate("route => { location.hash = route }", route)

    async def sees(self, text):
        shown = self.page.locator("#page, #banner, #toasts, #account, dialog").get_by_text(text)
        await expect(shown.filter(visible=True).first).to_be_visible()

    async def link(self, label):
        return await self.page.get_by_label(label).input_value()

    def pile(self, name):
        return self.page.locator(f'.race [data-pile="{name}"]')

    async def piles(self):
        """What a screen reader is told of each pile."""
        return dict(await self.page.evaluate(_SHOWN))

    async def settled(self):
        """Wait until there is a board, and all input on it is stored."""
        await expect(self.page.locator(".race .board.settled")).to_be_attached()

    async def top_of(self, name):
        """A point on the pile's top card, or its place."""
        box = await self.pile(name).bounding_box()
        fan = await self.pile(name).get_attribute("data-fan")
        across = box["width"] - 8 if fan == "trail" else min(box["width"] / 2, box["height"] / 3)
        return box["x"] + across, box["y"] + 15

    async def drag(self, start, end):
        mouse = self.page.mouse
        await mouse.move(*start)
        await mouse.down()
        await mouse.move(*end, steps=2)
        await mouse.up()

    async def play(self, moves):
        """Play exactly these moves through the keyboard's handlers, as fast as they are taken."""
        await self.page.evaluate(PLAY, list(moves))

    async def tap_stock(self, times):
        """Tap whether or not the server can be reached, which `play` waits for."""
        await self.pile("stock").evaluate(
            "(stock, times) => { while (times--) stock.click() }", times
        )

    @contextlib.asynccontextmanager
    async def suspended(self):
        """Run none of the page's code, as a phone does while another app is in front."""
        devtools = await self.page.context.new_cdp_session(self.page)
        await devtools.send("Debugger.enable")
        await devtools.send("Debugger.pause")
        yield
        await devtools.detach()

    async def practise(self, game, seed):
        await self.choose_game(game)
        await self.click("Choose a seed")
        await self.fill("Seed", seed)
        await self.click("Deal")
        await self.settled()

    async def stop(self):
        """Wait until the server has the stop, since leaving the page before that takes it back."""
        await self.click("Stop", "Stop and keep my score")
        await expect(self.page.get_by_role("dialog", name="Stop here?")).to_have_count(0)

    async def invite(self, name=""):
        """Open a room from the home page, and return its link."""
        await self.click("Invite a friend")
        await self.fill("Your name", name)
        await self.click("Create the room")
        return await self.link("Send this link")

    async def join(self, name=""):
        await self.fill("Your name", name)
        await self.click("Join the race")

    async def rows(self, label):
        """A table's rows, each as its text, less the badges of guests, whose codes are random."""
        rows = self.page.get_by_role("table", name=label).locator("tbody tr")
        return [
            re.sub(r"(\s|(?<=\s)guest\b( [A-Z2-9]{4}\b)?)+", " ", row).strip()
            for row in await rows.all_inner_texts()
        ]

    async def until_rows(self, label, holds):
        async def look():
            rows = await self.rows(label)
            return rows if rows and holds(rows) else None

        return await eventually(look, f"the rows of {label}")

    async def overflow(self):
        """How far the page scrolls, across and down."""
        return tuple(await self.page.evaluate(_OVERFLOW))

    async def violations(self):
        """What axe-core finds serious or critical."""
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text())
        found = await self.page.evaluate("axe.run({ resultTypes: ['violations'] })")
        return [
            f"{rule['id']}: {node['html']} {node['failureSummary']}"
            for rule in found["violations"]
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]
