"""The site as the rest of the web meets it: its links, its files and its frames."""

import http.server
import re
import threading
from pathlib import Path

import pytest
from playwright.async_api import expect

from samedeal_server.leaderboards.boards import BOARDS
from tests.browser.tab import PHONE
from tests.features.results import daily_run
from tests.rig.races import ranked, secret_line
from tests.spec.pages import blocks
from tests.web.club import evening

# What a tab notes of frames from other origins, of those that are refused, and of a stopped server.
EXPECTED_OF_FRAMES = re.compile("a request to http://127|.*frame-ancestors|Failed to load resource")


@pytest.fixture
def other_site():
    """`other_site(html)` is the address of that page on another origin."""

    class Page(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(site.html.encode())

    def publish(html):
        site.html = html
        return f"http://127.0.0.1:{site.server_port}/"

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Page) as site:
        threading.Thread(target=site.serve_forever, args=[0.05]).start()
        yield publish
        site.shutdown()


async def test_the_docs_frames_stay_up_to_date_and_no_other_page_is_framed(
    start_server, redis, join, admin, open_tab, other_site
):
    server, private = start_server(), start_server(invite_key="club")
    club, key = await evening(server, redis, join), admin("issue-key", "Site").strip()
    html = "".join(blocks("clients/http.md", "html")).replace("CODE", club.code)
    html = html.replace("https://club.example", server.http).replace("=KEY", f"={key}")
    html = html.replace("https://private.example", private.http)
    refused = ["/", "/boards", f"/event/{club.code}", "/embed/embed.js", "/api/games"]
    html += "".join(f'<iframe src="{server.http}{path}"></iframe>' for path in refused)
    tab = await open_tab(other_site(""))
    await tab.page.clock.install()
    await tab.page.goto(other_site(html))
    daily, event, members = (tab.page.frame_locator("iframe").nth(n) for n in range(3))
    for frame in daily, event, members:
        await expect(frame.locator("tbody bdi")).to_have_text(["Ada", "=Bo"])
    await expect(event.get_by_text("1 round · Finished · 2 players")).to_be_visible()
    assert len([fault for fault in tab.faults if "frame-ancestors" in fault]) == len(refused)

    async with tab.page.context.expect_page() as opening:
        await event.get_by_role("link", name="Open in Samedeal").click()
    await expect(opened := await opening.value).to_have_url(f"{server.http}/event/{club.code}")
    await opened.close()

    await club.ada.do("set_name", name="<i>Ada</i>")
    admin("revoke-key", "Site")
    await tab.page.clock.fast_forward(10_000)
    for frame in daily, event:
        await expect(frame.locator("tbody bdi")).to_have_text(["<i>Ada</i>", "=Bo"])
    await expect(members.locator("main")).to_have_text("That key has been revoked.")

    asked = []
    tab.page.on("request", lambda request: asked.append(request.url))
    server.stop()
    await tab.page.clock.fast_forward(10_000)
    await expect(daily.get_by_role("status")).to_contain_text("isn't answering")
    await expect(daily.locator("tbody tr")).to_have_count(2)
    assert asked and not any(url.startswith(private.http) for url in asked)
    tab.faults[:] = [fault for fault in tab.faults if not EXPECTED_OF_FRAMES.match(fault)]


async def test_every_board_can_be_read_in_a_narrow_frame(server, redis, join, open_tab):
    ada, bo = await join(server, name="Ada"), await join(server, name="W" * 24)
    await daily_run(ada, 4)
    await ranked(ada, bo)
    await ada.play(secret_line(redis, ada.race))
    await bo.result()
    tab = await open_tab(
        f"{server.http}/embed/leaderboards/bobby/daily", viewport={"width": 260, "height": 400}
    )
    for board in BOARDS:
        await tab.page.goto(f"{server.http}/embed/leaderboards/bobby/{board}")
        await expect(tab.page.get_by_role("link", name="Ada")).to_be_visible()
        assert await tab.page.evaluate("document.documentElement.scrollWidth") == 260


async def test_every_link_of_the_first_release_opens(server, redis, join, open_tab):
    club = await evening(server, redis, join)
    room = (await club.ada.do("create_room", game="bobby"))["code"]
    tab = await open_tab(server.http)
    for address, text in {
        f"room/{room}": "Ada",
        f"watch/room/{room}": "Ada",
        "watch": "No public race",
        f"watch/race/{club.race}": "=Bo",
        f"race/{club.race}": "=Bo",
        f"replay/{club.race}": "=Bo",
        f"ghost/{club.race}/{club.ada.id}": "Ada",
        "boards?game=bobby&board=daily": "=Bo",
        f"player/{club.ada.id}": "Here since",
        "rules/bobby": "Bobby",
        "queue/bobby": "Cancel",
    }.items():
        await tab.page.goto("about:blank")
        await tab.page.goto(f"{server.http}/#/{address}")
        await tab.sees(text)
        assert "#" not in tab.page.url

    secret = club.bo.token
    for address, text in (f"Key/{secret}", "no such page"), (f"key/{secret}", "Bring your"):
        await tab.page.goto(f"{server.http}/#/{address}")
        await tab.sees(text)
        assert secret not in tab.page.url.partition("#")[0]


async def test_links_of_both_kinds_open_and_tables_are_saved(start_server, redis, join, open_tab):
    club = await evening(start_server(), redis, join)
    site = start_server(invite_key="club").http
    tab = await open_tab(f"{site}/#/invite/club", viewport=PHONE)
    page, asked = tab.page, []
    page.on("request", lambda request: request.is_navigation_request() and asked.append(request))

    async def saved():
        async with page.expect_download() as saving:
            await tab.click("Download as CSV")
        file = await saving.value
        return file.suggested_filename, Path(await file.path()).read_text("utf-8")

    await tab.sees("Streak: 0 days")
    await expect(page).to_have_url(f"{site}/")
    await tab.click("Leaderboards")
    await tab.choose("Daily")
    await tab.sees("=Bo")
    today = tab.latest("leaderboard")["date"]
    name, text = await saved()
    assert name == f"samedeal-bobby-daily-{today}.csv"
    assert text.startswith("\ufeffRank,Name,") and "\n2,'=Bo," in text
    await tab.click("Embed")
    assert f'src="{site}/embed/leaderboards/bobby/daily"' in await tab.link("Paste this")
    await tab.click("Close", "Ada")
    await expect(page).to_have_url(f"{site}/player/{club.ada.id}")
    await page.go_back()
    await tab.sees("One deal a day")
    await page.go_forward()
    assert asked == []

    await page.reload()
    await tab.sees("Here since")
    assert (await saved())[1].count("\n") == 3
    await page.goto(f"{site}/#/event/{club.code.lower()}.")
    await expect(page).to_have_url(f"{site}/event/{club.code}")
    assert "\n1,Ada,2," in (await saved())[1]
    await page.goto(f"{site}/daily/bobby/2026-01-01")
    await tab.sees("Play it unranked")
    await page.goto(f"{site}/daily/bobby/{today}).")
    await expect(tab.control("Play the daily")).to_be_visible()
    await tab.click("Play the daily")
    await tab.settled()
    await page.reload()
    await tab.settled()
