"""Links, codes, keys and dates as people paste and type them, and the site under a proxy's path."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

from playwright.async_api import expect

from tests.browser.conftest import lacking
from tests.rig.races import winnable
from tests.rig.redis_process import free_port
from tests.rig.waiting import until

DEPLOY_DOCS = Path(__file__).parents[2] / "docs/operators/deploy.md"


async def test_links_and_codes_work_with_what_is_wrapped_around_them(shared_server, open_tab, join):
    host = await join(shared_server, name="Ada")
    start = await host.begin("practice", game="bobby", seed=winnable("bobby")[0])
    await host.stop()
    await host.result()
    code = (await host.do("create_room", game="bobby"))["code"]
    link = f"{shared_server.http}/#/room/{code}"

    tab = await open_tab(f"{link}.")
    await tab.sees("Ada")
    for typed in f"Join me: <{link}>!", f"“{code.lower()}\u200b”":
        await tab.click("Watch")
        await tab.fill("Room code", typed)
        await tab.page.keyboard.press("Enter")
        await expect(tab.page.locator("h1")).to_have_text(f"Room {code}")
    for route, text in [
        (f"/replay/{start['race']}).", "Deal verified"),
        (f"/player/{host.id}%E2%80%9D,", "Here since"),
        ("/boards?game=bobby&board=fastest.", "The quickest clears"),
        ("/replay/cut-shor", "There is no such race."),
        ("/boards?board=`", "There is no such leaderboard"),
        (f"/ghost/{start['race']}/{host.id}%3E", "A player chose this deal's seed"),
    ]:
        await tab.go(route)
        await tab.sees(text)

    await tab.fill("Your name", "x" * 30)
    await tab.click("Race the ghost")
    await expect(tab.page.locator(".field + .problem")).to_contain_text("1 to 24 characters")
    await tab.fill("Your name", "Newcomer")
    await tab.click("Race the ghost")
    await tab.stop()
    first = tab.latest("race_start")
    await tab.click("Try again")
    await tab.settled()
    again = tab.latest("race_start")
    assert (again["race"] != first["race"], again["commitment"]) == (True, first["commitment"])
    assert again["players"][0]["name"] == "Newcomer"


async def test_a_date_is_typed_whole_and_a_page_past_the_end_is_the_last(shared_server, open_tab):
    tab = await open_tab(f"{shared_server.http}/#/boards?board=daily&offset=320", locale="en-US")
    await expect(tab.page).not_to_have_url(re.compile("offset"))
    await tab.page.get_by_label("Day (UTC)").press_sequentially("12202024", delay=60)
    await expect(tab.page).to_have_url(re.compile("date=2024-12-20"))
    await expect(tab.page.get_by_label("Day (UTC)")).to_have_value("2024-12-20")
    await tab.sees("Play it unranked")
    assert [f for f in tab.sent if f["type"] == "get_leaderboard"][-1]["date"] == "2024-12-20"


async def test_the_operator_is_given_an_invite_link_that_works(start_server, open_tab):
    key = "Club/26?x#1."
    server = start_server(invite_key=key)
    link = re.search(r"http://\S+/#/invite/\S+", server.output())[0]
    for address in f"{link}).", f"{server.http}/#/invite/{key}":
        await (await open_tab(address)).sees("Streak: 0 days")
    for pasted in f"Here: {link}, see you", f" “{key}”":
        tab = await open_tab(server.http)
        await tab.fill("Invite key", pasted)
        await tab.click("Enter")
        await tab.sees("Streak: 0 days")


async def test_the_site_works_under_the_path_that_the_docs_give_it(
    shared_server, open_tab, tmp_path
):
    haproxy = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")
    haproxy = haproxy or lacking("no haproxy", "The site wasn't tested under a proxy's path")
    rules = re.search(r"```haproxy\n(.*?)```", DEPLOY_DOCS.read_text(), re.DOTALL)[1]
    port, config = free_port(), tmp_path / "haproxy.cfg"
    config.write_text(
        "defaults\n mode http\n timeout connect 5s\n timeout client 1m\n timeout server 1m\n"
        + rules.replace(":80\n", f"127.0.0.1:{port}\n").replace("8765", str(shared_server.port))
    )

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    proxy = subprocess.Popen([haproxy, "-db", "-q", "-f", config])
    try:
        until(listening, "the proxy")
        tab = await open_tab(f"http://127.0.0.1:{port}/cards#/rules")
        await expect(tab.page).to_have_url(f"http://127.0.0.1:{port}/cards/rules")
        await tab.click("Play")
        assert (await tab.invite()).startswith(f"http://127.0.0.1:{port}/cards/room/")
        await tab.page.reload()
        await tab.sees("Send this link")
        await tab.click("Rules")
        await expect(tab.page).to_have_url(f"http://127.0.0.1:{port}/cards/rules")
        await tab.click("Leaderboards", "Embed")
        frame = re.search('src="(.*?)"', await tab.link("Paste this"))[1]
        await tab.page.goto(frame)
        whole = f"/cards/boards?game=bobby&board={frame.rpartition('/')[2]}"
        await expect(tab.page.locator("footer a")).to_have_attribute("href", whole)
        # Before it adds the slash, the browser has asked for files at the proxy's root.
        tab.faults[:] = [fault for fault in tab.faults if "status of 503" not in fault]
    finally:
        proxy.kill()
        proxy.wait()
