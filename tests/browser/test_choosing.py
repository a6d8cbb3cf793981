"""Choosing among the games on offer, and waiting for several at once."""

from playwright.async_api import expect

from tests.browser.tab import PHONE


async def test_games_come_by_family_and_several_can_be_waited_for(start_server, open_tab, join):
    server = start_server(games="bobby,signora,klondike,klondike_3")
    tab, rival = await open_tab(server.http, viewport=PHONE), await join(server)
    families = tab.page.locator(".games b")
    await expect(families).to_have_text(["Bobby", "Signora", "Klondike"])
    await tab.choose("Klondike")
    await tab.choose("Draw 3")
    await rival.do("queue", game="signora")
    await tab.page.reload()
    await expect(tab.page.get_by_role("radio", name="Draw 3")).to_be_checked()
    await expect(tab.page.locator(".games label", has_text="Signora")).to_contain_text("1 waiting")
    await expect(tab.control("Race now")).to_be_in_viewport(ratio=1)

    # A wait that is cancelled has cost nothing.
    await tab.click("Practise")
    await tab.settled()
    await tab.click("Home", "Race now")
    await tab.sees("Finding an opponent")
    await tab.click("Cancel", "Go back to it")
    await tab.settled()
    await tab.play(["draw"])
    await tab.settled()
    assert tab.latest("moved")["seq"] == 1

    await tab.click("Home", "Race now")
    await tab.page.get_by_text("Wait for other games too 1 waiting").click()
    await tab.page.get_by_label("Bobby").check()
    await tab.page.reload()
    await tab.sees("Klondike, draw 3 or Bobby")
    queues = (await rival.do("list_queues"))["queues"]
    assert {each["game"] for each in queues if each["people"]} == {"klondike_3", "bobby"}
    await tab.page.get_by_label("Signora 1 waiting").click()
    await tab.settled()
    assert (await rival.dealt())["race"] == tab.race
    await expect(tab.page.locator(".racers .score")).to_have_text(["0", "0"])
