"""One whole race in a second browser engine."""

import shutil

from tests.browser.conftest import lacking
from tests.browser.firefox import Firefox
from tests.browser.tab import PLAY
from tests.rig.races import secret_line
from tests.rig.waiting import eventually


async def test_a_rated_race_is_won_in_firefox_across_a_reload(server, redis, join, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    program = program or lacking("no Firefox", "The browser client wasn't tested in Firefox")
    rival = await join(server, name="Rival")
    async with Firefox.launch(program, tmp_path / "profile") as firefox:
        await firefox.open(f"{server.http}/#/queue/bobby")
        await firefox.click("Skip")
        await firefox.sees("Finding an opponent")
        await rival.do("queue", game="bobby")
        start = await rival.dealt()
        await rival.move("draw")
        await firefox.settled()
        (me,) = (player["id"] for player in start["players"] if player["id"] != rival.id)
        line = secret_line(redis, rival.race)

        # The line is played by script, but for one draw by mouse and one by key.
        first, second = [place for place, move in enumerate(line) if move == "draw"][:2]
        await firefox.evaluate(PLAY, line[:first])
        await firefox.click(selector='.race [data-pile="stock"]')
        await firefox.evaluate(PLAY, line[first + 1 : second])
        await firefox.press("d")
        run = f"sd:run:{rival.race}:{me}"
        await eventually(lambda: redis.db.hget(run, "seq") == str(second + 1), "both draws")

        await firefox.reload()
        await firefox.sees(f"Run resumed after move {second + 1}.")
        await firefox.settled()
        await firefox.evaluate(PLAY, line[second + 1 :])
        await firefox.sees("You won!")
        await firefox.sees("Deal verified")
        await firefox.click("Replay")
        await firefox.sees("Play from here")
        assert firefox.faults == []
    assert (await rival.result())["standings"][0]["player"]["id"] == me
