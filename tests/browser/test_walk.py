"""A seeded random walk off the straight path. After each step, every tab agrees with the server."""

import random
import re

import pytest

from tests.browser.delay import DelayProxy
from tests.rig.waiting import eventually

STEPS = 40
LOOKING = ["/boards", "/player", "/rules", "/watch"]
# A double tap goes to one of these that is in sight.
CONTROLS = [
    "Practise",
    "Easy",
    "Play the daily",
    "Resume the daily",
    "Go back to it",
    "Play here",
    "Race the house again",
    "New deal",
]
_SEEN = """() => {
    const shown = (selector) => [...document.querySelectorAll(selector)]
        .filter((part) => part.checkVisibility()).map((part) => part.innerText).join(" ");
    return {
        route: location.pathname,
        busy: document.getElementById("page").ariaBusy !== "false",
        notice: shown(".notice"),
        curtain: shown(".curtain"),
        result: shown(".result h1"),
        tiles: shown(".tiles"),
        words: shown("#page, #banner, #toasts"),
        stock: document.querySelector('.race [data-pile="stock"]')?.ariaLabel,
    };
}"""


class Walk:
    def __init__(self, seed, relay, redis, open_tab, onlooker):
        self.random, self.relay, self.redis = random.Random(seed), relay, redis
        self.open_tab, self.onlooker = open_tab, onlooker
        self.tabs, self.trail = [], []

    async def begin(self):
        self.tabs.append(tab := await self.open_tab(self.relay.http))
        await tab.click("Easy")
        await tab.settled()
        self.token, self.player = tab.latest("welcome")["token"], tab.player

    def seat(self):
        return self.redis.db.hget(f"sd:player:{self.player}", "conn")

    async def reload(self, tab):
        await tab.page.reload()

    async def back(self, tab):
        if await tab.page.evaluate("navigation.canGoBack"):
            await tab.page.evaluate("history.back()")

    async def wander(self, tab):
        await tab.go(self.random.choice(["/", "/", "/", *LOOKING]))

    async def second_tab(self, tab):
        if len(self.tabs) == 2:
            self.tabs.remove(tab)
            await tab.page.close()
            return
        seat, route = self.seat(), self.random.choice(["/", *LOOKING])
        self.tabs.append(await self.open_tab(f"{self.relay.http}/#{route}", beside=tab))
        await self.agree()
        assert self.seat() == seat or (seat is None and route == "/"), self.trail

    async def offline(self, tab):
        async with self.relay.down():
            await tab.sees("Connection lost")

    async def double_tap(self, tab):
        in_sight = [name for name in CONTROLS if await tab.control(name).first.is_visible()]
        if in_sight:
            self.trail.append(name := self.random.choice(in_sight))
            await tab.double_tap(name)

    async def play(self, tab):
        seen = await tab.page.evaluate(_SEEN)
        if not seen["stock"] or seen["curtain"]:
            await self.double_tap(tab)
        elif self.random.random() < 0.6:
            await tab.play(["draw"])
        else:
            await tab.stop()

    async def disagreement(self, tab, truth, daily):
        seen, race = await tab.page.evaluate(_SEEN), truth.get("race")
        shown = seen["route"].removeprefix("/race/") if "/race/" in seen["route"] else None
        if seen["busy"] or "Connection lost" in seen["notice"]:
            return "it isn't ready", seen
        if re.search(r"`|undefined|null|went wrong", seen["words"]) or (
            race and race in seen["words"]
        ):
            return "it shows protocol text", seen
        if shown and shown == race:
            draws = int(self.redis.db.hget(f"sd:run:{race}:{self.player}", "seq"))
            current = re.search(rf"\b{51 - draws}\b", seen["stock"] or "")
            if not (current or "Play here" in seen["curtain"]):
                return f"its stock isn't that after {draws} draws", seen
            return None
        if shown and not seen["result"]:
            return "it lacks the result", seen
        told = re.search("run in progress|playing in another tab", seen["notice"])
        other_news = re.search("has finished|has ended", seen["notice"])
        if (told and not race) or (race and not told and not other_news):
            return f"its notice is wrong of the race {race}", seen
        action = (
            "Share" if daily["own"] else "Resume the daily" if daily["race"] else "Play the daily"
        )
        if seen["tiles"] and action not in seen["tiles"]:
            return f"its daily lacks {action}", seen
        return None

    async def agree(self):
        wrong = []

        async def agrees():
            truth = await self.onlooker.do("identify", token=self.token)
            daily = await self.onlooker.do("get_daily", game="bobby")
            wrong.clear()
            for tab in self.tabs:
                if fault := await self.disagreement(tab, truth, daily):
                    wrong.append(fault)
                    await tab.come_to_front()
            return not wrong

        try:
            # Well under the 20 s after which any page asks again by itself.
            await eventually(agrees, patience_s=15)
        except AssertionError:
            pytest.fail(f"After {self.trail}: {wrong}")


@pytest.mark.parametrize("seed", [1])
async def test_every_tab_agrees_with_the_server_after_every_step(
    seed, server, redis, open_tab, wire
):
    async with DelayProxy(server.port) as relay:
        walk = Walk(seed, relay, redis, open_tab, await wire(server))
        await walk.begin()
        steps = [walk.reload, walk.back, walk.second_tab, walk.offline]
        steps += [walk.wander, walk.double_tap, walk.play] * 2
        for _ in range(STEPS):
            step, tab = walk.random.choice(steps), walk.random.choice(walk.tabs)
            walk.trail.append(f"{step.__name__} in tab {walk.tabs.index(tab) + 1}")
            await step(tab)
            await walk.agree()
