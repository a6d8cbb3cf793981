"""Pages that are loaded when they are opened, and putting the site on a home screen."""

import struct

import pytest
from playwright.async_api import expect

from tests.browser.delay import DelayProxy
from tests.browser.tab import DESKTOP, PHONE
from tests.rig.races import secret_line

# What a page of one release gets when it asks a later one for a module.
LATER_MODULE = {"content_type": "text/javascript", "body": 'import { new1 } from "../ui/dom.js";'}
# Each module is a request, and six go at a time. bench/scenarios/first_visit.py has the target.
MOST_FIRST_MODULES = 40


def forgive_lost_files(tab):
    tab.faults[:] = [fault for fault in tab.faults if "Failed to load resource" not in fault]


async def test_the_home_page_needs_only_the_modules_that_its_document_names(
    shared_server, open_tab
):
    tab = await open_tab(f"{shared_server.http}/healthz")
    document = await (await tab.page.request.get(shared_server.http)).text()
    assert 10 < document.count("modulepreload") <= MOST_FIRST_MODULES

    def hold_the_rest(route):
        named = route.request.url.removeprefix(f"{shared_server.http}/") in document
        return route.continue_() if named else None

    await tab.page.route("**/*.js", hold_the_rest)
    await tab.page.goto(shared_server.http, wait_until="commit")
    await expect(tab.control("Play the daily")).to_be_visible()
    forgive_lost_files(tab)


async def test_a_page_opened_offline_says_so_and_the_race_loses_nothing(server, redis, open_tab):
    async with DelayProxy(server.port) as proxy:
        tab = await open_tab(proxy.http)
        await tab.click("Easy")
        await tab.settled()
        await tab.play(["draw"] * 51 + ["redeal"])
        await tab.settled()
        async with proxy.down():
            await tab.tap_stock(3)
            await tab.go("/boards")
            await tab.sees("This page hasn't loaded")
            await tab.click("Try again")
            await tab.sees("The server can't be reached.")
        await expect(tab.page.get_by_role("heading", name="Leaderboards")).to_be_visible()
        await tab.go(f"/race/{tab.race}")
        await tab.settled()
        await tab.stop()
        await tab.sees("Deal verified")
        assert 55 in [len(run["moves"]) for run in tab.latest("replay")["record"]["runs"]]
    forgive_lost_files(tab)


async def test_a_race_ends_in_its_result_across_an_upgrade(server, redis, open_tab):
    tab = await open_tab(server.http)
    await tab.click("Easy")
    await tab.settled()
    line = secret_line(redis, tab.race)
    await tab.play(line[:10])
    await tab.page.route("**/static/**", lambda route: route.fulfill(**LATER_MODULE))
    server.stop()
    server.start()
    await tab.sees("Run resumed")
    await tab.play(line[10:])
    await tab.sees("You won!")
    await tab.sees("Deal verified")

    await tab.page.unroute_all()
    await tab.page.route("**/boards.js", lambda route: route.fulfill(**LATER_MODULE), times=1)
    async with tab.page.expect_event("load"):
        await tab.click("Leaderboards")
    await expect(tab.page.get_by_role("heading", name="Leaderboards")).to_be_visible()


async def test_a_file_that_is_lost_for_good_reloads_the_page_only_once(shared_server, open_tab):
    tab = await open_tab(shared_server.http)
    await tab.sees("Play the daily")
    loads = []
    tab.page.on("load", loads.append)
    await tab.page.route("**/boards.js", lambda route: route.abort())
    async with tab.page.expect_event("load"):
        await tab.click("Leaderboards")
    await tab.sees("This page hasn't loaded")
    await tab.come_to_front()
    await tab.click("Play", "Practise")
    await tab.settled()
    assert len(loads) == 1
    forgive_lost_files(tab)


async def test_no_race_starts_until_its_table_has_loaded(shared_server, open_tab):
    async with DelayProxy(shared_server.port) as proxy:
        tab = await open_tab(f"{proxy.http}/healthz")
        await tab.page.route("**/table/table.js", lambda route: route.abort(), times=1)
        await tab.page.goto(proxy.http)
        await tab.sees("Play the daily")
        await tab.click("Easy")
        await tab.sees("Part of this page hasn't loaded")
        assert not tab.latest("race_start")
        async with tab.page.expect_event("load"):
            await proxy.cut()
        await tab.click("Easy")
        await tab.settled()
    forgive_lost_files(tab)


@pytest.mark.parametrize("page", ["", "rules/bobby"])
async def test_the_site_can_be_installed_from_any_page(page, shared_server, open_tab):
    tab = await open_tab(f"{shared_server.http}/{page}")
    devtools = await tab.page.context.new_cdp_session(tab.page)
    read = await devtools.send("Page.getAppManifest")
    manifest = read["manifest"]
    assert read["errors"] == [] and manifest["display"] == "kStandalone"
    assert manifest["startUrl"] == manifest["scope"] == f"{shared_server.http}/"
    for icon in manifest["icons"]:
        image = await (await tab.page.request.get(icon["url"])).body()
        assert "{}x{}".format(*struct.unpack(">II", image[16:24])) == icon["sizes"]
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}


_NOTE_TOPS = """window.tops = { first: [], last: [] };
    new MutationObserver(() => {
        const rows = [...document.querySelectorAll(".tile .actions")];
        if (!rows.length) return;
        tops.first.push(rows[0].getBoundingClientRect().top);
        tops.last.push(rows.at(-1).getBoundingClientRect().top);
    }).observe(document, { subtree: true, childList: true })"""


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_buttons_stay_under_a_finger_as_the_daily_arrives(shared_server, open_tab, viewport):
    tab = await open_tab(f"{shared_server.http}/rules", viewport=viewport)
    await tab.page.add_init_script(_NOTE_TOPS)
    await tab.page.goto(shared_server.http)
    button = await tab.control("Play the daily").bounding_box()
    # The line with the time left may wrap at one hour of the day and not at another.
    for tops in (await tab.page.evaluate("tops")).values():
        assert max(tops) - min(tops) < button["height"] / 2
