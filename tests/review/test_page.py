"""From a loss to its analysis and back to the table, in a browser."""

import pytest
from playwright.async_api import expect

from samedeal_protocol.games import Run, get_game
from tests.browser.delay import DelayProxy
from tests.browser.tab import PHONE
from tests.rig.races import winnable
from tests.rig.waiting import eventually

from .runs import finished, thrown_away


async def opened_after(tab, run, moves):
    """Wait for the practice that has been given these moves, and check its table."""
    await eventually(lambda: (tab.latest("race_start") or {}).get("head_start") == len(moves))
    await tab.settled()
    piles = Run(run.game, run.seed, moves).view().piles
    assert tab.latest("board")["piles"] == {pile: list(cards) for pile, cards in piles.items()}


@pytest.mark.usefixtures("axe")
async def test_a_loss_is_looked_into_and_tried_again_on_a_phone(shared_server, join, open_tab):
    rival, run = await join(shared_server, name="<b>Bo</b>"), thrown_away()
    room = await rival.do("create_room", game="bobby", seed=run.seed)
    tab = await open_tab(f"{shared_server.http}/room/{room['code']}", viewport=PHONE)
    await tab.join("Ada")
    await tab.settled()
    await rival.dealt()
    await rival.play(winnable("bobby")[1][:40])
    await rival.stop()
    await tab.play(run.moves)
    await tab.settled()
    if not run.outcome:
        await tab.stop()
    await tab.sees("Where did the win go?")
    race = tab.race
    assert not any(frame["type"] == "get_analysis" for frame in tab.sent)

    await tab.click("Try that move again")
    analysis = await eventually(lambda: tab.latest("analysis"))
    seq, steps = analysis["winnable_until"], analysis["steps"]
    await opened_after(tab, run, run.moves[:seq])
    await tab.sees("From a position")
    await tab.page.go_back()
    await tab.sees(analysis["turning_point"]["text"])
    await tab.page.go_forward()
    await tab.page.reload()
    await tab.settled()
    await tab.click("Undo")
    await eventually(lambda: tab.latest("board")["seq"] == seq + 1)
    await tab.stop()
    await tab.sees("Practice from a position")
    await expect(tab.page.get_by_label("A link to race this run")).to_have_count(0)

    await tab.go(f"/race/{race}")
    await tab.click("Analysis")
    await tab.sees(analysis["summary"])
    await tab.sees(analysis["turning_point"]["text"])
    await expect(tab.page.locator(".arrow")).to_have_count(2)
    await tab.sees("<b>Bo</b>")
    assert (await tab.violations(), (await tab.overflow())[0]) == ([], 0)
    await tab.choose("Opponent")
    await tab.sees(analysis["opponent"]["parting"]["text"])
    await tab.sees(f"who scored {analysis['opponent']['score']}")
    await tab.choose("Winning line")
    await tab.page.get_by_role("slider").press("End")
    await tab.sees("Cleared")
    await expect(tab.control("Play from here")).to_have_count(0)
    await tab.page.get_by_role("slider").press("Home")
    await tab.click("Next")
    await tab.page.keyboard.press("ArrowRight")
    await tab.click("Play from here")
    await opened_after(tab, run, run.moves[:seq] + steps[0]["moves"] + steps[1]["moves"])
    await tab.page.go_back()
    await tab.page.reload()
    await tab.sees(f"3 of {len(steps) + 1}")

    await tab.choose("Turning point")
    await tab.click("In the replay")
    await tab.click("Next move")
    await tab.control("Play from here").last.click()
    await opened_after(tab, run, run.moves[: seq + 1])
    await tab.page.go_back()
    await expect(tab.page.get_by_text(f"Move {seq + 1} of {run.seq}")).to_be_attached()


async def test_a_run_with_nothing_lost_goes_on_from_its_end_and_a_won_one_has_no_retry(
    shared_server, open_tab
):
    seed, line = winnable("bobby")
    run = Run(get_game("bobby"), seed)
    tab = await open_tab(shared_server.http)
    await tab.practise(run.game, seed)
    await tab.play(line[:5])
    await tab.settled()
    await tab.stop()
    await tab.click("Analysis")
    await tab.sees("Nothing was lost yet")
    await tab.click("Play from here")
    await opened_after(tab, run, line[:5])
    await tab.play(tab.latest("analysis")["line"])
    await tab.sees("Cleared!")
    await expect(tab.control("Try that move again")).to_have_count(0)
    await tab.click("Analysis")
    await tab.sees("This run cleared the board.")
    await tab.sees("Where the time went")


async def test_a_long_wait_outlasts_a_cut_and_a_failure_can_be_tried_again(
    server, join, open_tab, suspend_analysis
):
    process, ada = await suspend_analysis(server), await join(server)
    other, run = await finished(ada), await finished(ada)
    await ada.send("get_analysis", **other)
    await ada.expect("analysis_progress")
    async with DelayProxy(server.port) as line:
        tab = await open_tab(f"{line.http}/analysis/{run['race']}")
        await tab.sees("Waiting for 1 other run")

        def sent(type):
            return sum(frame["type"] == type for frame in tab.sent)

        # A page that took the wait for silence would stop its pings, and give the socket up.
        pings = sent("ping")
        await eventually(lambda: sent("ping") > pings)
        assert sent("get_analysis") == 1
        await line.cut()
        await eventually(lambda: sent("get_analysis") == 2)
        process.resume()
        await tab.sees("could still be won")

        process, failing = await suspend_analysis(server), await finished(ada)
        await tab.go(f"/analysis/{failing['race']}/{ada.id}")
        await eventually(lambda: tab.latest("analysis_progress")["race"] == failing["race"])
        await ada.do("get_profile")
        process.kill()
        await tab.sees("The analysis of this run failed")
        await tab.click("Try again")
        await tab.sees("could still be won")
