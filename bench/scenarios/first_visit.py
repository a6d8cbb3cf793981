"""A first visit to the home page, in Chromium throttled to 1.6 Mbit/s and 150 ms."""

import os
import shutil

from playwright.async_api import Browser, async_playwright

from bench.options import Options
from bench.report import BenchError, Figure, Sample, interleaved
from bench.servers import samedeal

TARGET_S = 2.0
LINK = {"offline": False, "latency": 150, "downloadThroughput": 1.6e6 / 8}
LINK["uploadThroughput"] = 750e3 / 8
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")

# Times are the page's own, from the start of the navigation to the frame that shows each thing.
_WATCH = """
window.seenAt = {};
const signs = {
  drawn: () => document.querySelector(".hero .go a"),
  answered: () => [...document.querySelectorAll(".tile button")].some(
    (button) => button.textContent.includes("Play the daily")),
};
(function look() {
  for (const [name, shows] of Object.entries(signs)) {
    if (shows()) seenAt[name] ??= performance.now();
  }
  if (!seenAt.answered) requestAnimationFrame(look);
})();
"""
_FETCHED = """() => performance.getEntries().filter(
    (entry) => entry.transferSize && entry.responseEnd <= seenAt.drawn
).map((entry) => entry.transferSize)"""


async def measure(options: Options) -> list[Figure]:
    names = [os.environ["SAMEDEAL_BROWSER"]] if "SAMEDEAL_BROWSER" in os.environ else _BROWSERS
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        raise BenchError("This needs Chromium. Install it, or set SAMEDEAL_BROWSER to its path.")
    async with samedeal() as node, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])
        address = f"http://127.0.0.1:{node.port}/"
        runs = (await interleaved(options.runs, {"visit": lambda: _visit(browser, address)}))[
            "visit"
        ]
        await browser.close()
    return [
        Figure("home page drawn, with working controls", "s", runs["drawn"], TARGET_S),
        Figure("connected, with today's daily shown", "s", runs["answered"], TARGET_S),
        Figure("requests until it is drawn", "", runs["requests"]),
        Figure("bytes until it is drawn", "kB", runs["kilobytes"]),
        Figure("next visit: drawn", "s", runs["again"]),
    ]


async def _visit(browser: Browser, address: str) -> Sample:
    """With an empty cache, and then again with what that left in it."""
    async with await browser.new_context(viewport={"width": 360, "height": 640}) as context:
        await context.add_init_script(_WATCH)
        page = await context.new_page()
        devtools = await context.new_cdp_session(page)
        await devtools.send("Network.enable")
        await devtools.send("Network.emulateNetworkConditions", LINK)

        async def open_home() -> dict[str, float]:
            await page.goto(address, wait_until="commit")
            await page.wait_for_function("() => window.seenAt?.answered", polling=100)
            return {name: ms / 1000 for name, ms in (await page.evaluate("seenAt")).items()}

        first = await open_home()
        sizes = await page.evaluate(_FETCHED)
        await page.goto("about:blank")
        again = (await open_home())["drawn"]
        return first | {"requests": len(sizes), "kilobytes": sum(sizes) / 1000, "again": again}
