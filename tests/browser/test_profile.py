"""Profiles, following, and telling players apart."""

from playwright.async_api import expect

from tests.browser.tab import PHONE
from tests.profiles.career import career


async def test_a_rival_is_looked_up_and_followed_on_a_phone(server, redis, open_tab, join, axe):
    viewer = await join(server, name="Ada")
    await career(redis, viewer.id)
    await viewer.close()
    tab = await open_tab(f"{server.http}/#/key/{viewer.token}", viewport=PHONE)
    page = tab.page
    await tab.click("Play as that player")
    await tab.sees("Race now")
    await tab.click("Leaderboards")
    await tab.choose("Daily")
    badges = page.get_by_role("table", name="Daily leaderboard").locator(".player")
    await expect(badges).to_have_count(5)
    assert {" ".join(text.split()) for text in await badges.all_inner_texts()} == {
        "Ada @lovelace",
        "Ada you",
        "שרה guest PLAY",
        "House (hard) guest PLAY",
        "👩\u200d🔧 Ada guest PLAY",
    }

    await badges.first.get_by_role("link").click()
    await tab.sees("You against them: 1 won, 3 lost")
    for figure in "9 won · 3 lost", "3 of 17 runs", "36.1", "1:30.0":
        await expect(page.locator(".figures")).to_contain_text(figure)
    await expect(page.get_by_role("img", name="Rating over 12 races: from 1500")).to_be_visible()
    await expect(page.get_by_role("link", name="Feb 3, 2031: 51 cards home")).to_have_class(
        "struck"
    )
    assert (await tab.overflow())[0] == 0 and await tab.violations() == []
    await tab.click("Earlier month")
    await expect(page.get_by_role("link", name="Jan 31, 2031: cleared in 1:40.0")).to_be_visible()
    await tab.click("Follow")
    await expect(tab.control("Unfollow")).to_be_visible()
    await tab.sees("January 2031")
    await page.get_by_label("Game").select_option("blondes_and_brunettes")
    await tab.sees("1 won · 0 lost")
    await page.reload()
    await tab.sees("1 won · 0 lost")

    await page.locator("#account a").first.click()
    await expect(page.locator(".followed")).to_have_text("Ada @lovelace")
    await tab.click("Daily among them")
    rows = await tab.until_rows("Daily leaderboard", lambda rows: len(rows) == 2)
    assert rows[0].startswith("1 Ada @lovelace 27") and rows[1].startswith("2 Ada you")
    await badges.first.get_by_role("link").click()
    await tab.click("Unfollow")
    await expect(tab.control("Follow")).to_be_visible()
    await page.go_back()
    await tab.until_rows("Daily leaderboard", lambda rows: len(rows) == 1)
