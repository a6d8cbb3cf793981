"""A real Chromium, and tabs that fail their test on any console error or foreign request."""

import json
import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from samedeal_protocol.games import GAMES
from tests.browser.tab import AXE, DESKTOP, LAN_HOST, Tab
from tests.rig.waiting import PATIENCE_S

BROWSERS = (
    # The same engine without the browser's own pages. A tab opens in a tenth of the time.
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
HAD_THE_LESSONS = f"""if (location.protocol === "http:")
    localStorage["samedeal.lessons"] = JSON.stringify({json.dumps(list(GAMES))})"""

expect.set_options(timeout=PATIENCE_S * 1000)


def lacking(what, untested):
    if os.environ.get("SAMEDEAL_REQUIRE_BROWSER") == "1":
        pytest.fail(f"SAMEDEAL_REQUIRE_BROWSER is set, but there is {what}")
    pytest.skip(f"{untested}: there is {what}")


@pytest.fixture(scope="session")
def chromium():
    named = os.environ.get("SAMEDEAL_BROWSER")
    for name in [named] if named else BROWSERS:
        if path := shutil.which(name):
            return path
    return lacking(
        "no Chromium (install one, or set SAMEDEAL_BROWSER to its path)",
        "THE BROWSER CLIENT WAS NOT TESTED",
    )


@pytest.fixture(scope="session")
def axe(chromium):
    if not AXE.exists():
        lacking("no axe-core (run `npm ci`)", "The tests that audit accessibility were skipped")


@pytest.fixture
async def open_tab(chromium):
    """`await open_tab(url)` is a new visitor; with `beside=tab`, a second tab of that visitor.

    Only a `newcomer` is offered the guided minute before a first start.
    """
    tabs = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)

        async def open_one(url, beside=None, newcomer=False, **options):
            # Skipping animations saves most of the suite's time; the tests of input keep them.
            options = {"viewport": DESKTOP, "reduced_motion": "reduce"} | options
            context = beside.page.context if beside else await browser.new_context(**options)
            if not (beside or newcomer):
                await context.add_init_script(HAD_THE_LESSONS)
            context.set_default_timeout(PATIENCE_S * 1000)
            tabs.append(tab := Tab(await context.new_page(), url))
            await tab.page.goto(url)
            return tab

        yield open_one
        await browser.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
