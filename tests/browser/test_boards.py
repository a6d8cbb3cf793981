"""What the pages say of ratings that count for less, and of an operator's decisions."""

from playwright.async_api import expect

from tests.features.results import contest
from tests.rig.races import secret_line


async def test_a_walkover_a_struck_daily_and_a_rename_are_explained(
    server, redis, open_tab, join, admin
):
    server.redis = redis
    await contest(server, await join(server, name="Ada"), await join(server, name="Bo"))
    tab, guest = await open_tab(server.http), await join(server, name="Guest")
    await tab.click("Race now")
    await guest.do("queue", game="bobby")
    await guest.dealt()
    await guest.stop()
    await tab.settled()
    await tab.play(secret_line(redis, tab.race)[:30])
    await tab.stop()
    await tab.sees("Your opponent is new and hardly played")

    await tab.click("Leaderboards")
    await tab.sees("For a place here, you need 10 more races and 5 more opponents.")
    first = "Ada Needs 9 more races and 4 more opponents 1605?"
    await tab.until_rows("Not yet established", lambda rows: len(rows) == 4 and rows[0] == first)
    await tab.page.get_by_label("Game").select_option("blondes_and_brunettes")
    await tab.sees("Nobody is on this board yet.")

    await tab.go("/")
    await tab.click("Play the daily")
    await tab.stop()
    await tab.sees("Daily leaderboard")
    admin("strike", tab.race, tab.player)
    await tab.go("/")
    await tab.sees("The operator has struck your result")
    await expect(tab.control("Share")).to_have_count(0)
    await tab.go("/player")
    await tab.sees("The operator struck this result")
    admin("rename", f"{tab.page.url}/{tab.player}", "Polite")
    await expect(tab.page.locator("h1 bdi")).to_have_text("Polite")
