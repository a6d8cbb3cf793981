"""A room's lobby and a rematch, off the straight path."""

from playwright.async_api import expect

from tests.browser.delay import DelayProxy
from tests.browser.tab import PHONE
from tests.rig.waiting import eventually


async def test_a_room_waits_for_a_host_who_is_sending_its_link(server, redis, open_tab):
    async with DelayProxy(server.port) as relay:
        host = await open_tab(relay.http, viewport=PHONE, has_touch=True)
        code = (await host.invite("Ada")).rpartition("/")[2]
        qr_code = host.page.get_by_alt_text("QR code")
        await eventually(lambda: qr_code.evaluate("image => image.naturalWidth"))
        async with host.suspended(), relay.down():
            await eventually(lambda: not redis.db.hexists(f"sd:player:{host.player}", "conn"))
            redis.advance(75)
            await eventually(lambda: redis.db.hexists(f"sd:player:{host.player}", "gone"))
            guest = await open_tab(f"{server.http}/#/room/{code}")
            await guest.join("Grace")
            await guest.sees("is away")
            assert guest.latest("race_start") is None
        for tab in host, guest:
            await tab.settled()
        assert host.race == guest.race


async def test_a_host_adds_a_seat_and_deals_with_an_idle_player(server, redis, open_tab, join, axe):
    host, idle = await open_tab(server.http), await join(server, name="Idle")
    link = await host.invite("Ada")
    code = link.rpartition("/")[2]
    late = await open_tab(link, viewport=PHONE, has_touch=True)
    await idle.do("join_room", code=code)
    await late.sees("This room is full")
    await expect(late.control("Join the race")).to_be_hidden()

    await host.settled()
    redis.advance(21)
    await host.sees("Move, or the host may end your run")
    await host.stop()
    await host.click("Back to the room", "Change")
    await host.page.get_by_role("combobox", name="Seats").select_option("4")
    await host.click("Save")
    await late.sees("Join now to be in the next one")
    await late.join("Grace")
    for tab in host, late:
        await expect(tab.page.get_by_role("list", name="Progress")).to_contain_text("Idle")
        await expect(tab.control("Start the race")).to_be_hidden()
    redis.advance(31)
    await host.click("End the race")
    assert (await idle.result())["ended_by_host"] == [idle.id]
    await late.until_rows("Last race", lambda rows: len(rows) == 2)
    await late.sees("0 wins")
    assert await host.violations() == [] and (await late.overflow())[0] == 0

    await host.click("Remove Idle", "Remove")
    await idle.expect("left_room", reason="removed")
    await host.click("Start the race")
    await late.settled()
    await host.stop()
    await host.click("Back to the room", "Remove Grace", "Remove")
    await late.sees("The host ended your run")


async def test_a_room_and_a_practice_outlast_starts_that_come_to_nothing(server, open_tab, join):
    ada, bo = await join(server), await join(server)
    other = (await ada.do("create_room", game="bobby"))["code"]
    tab = await open_tab(server.http)
    await tab.click("Practise")
    await tab.settled()
    practice = tab.race
    await tab.go("/")
    code = (await tab.invite()).rpartition("/")[2]
    await tab.go("/")
    await tab.click("Race now")
    await tab.sees("Finding an opponent")
    await tab.click("Cancel")

    await tab.go(f"/room/{other}")
    await tab.control("Join the race").wait_for()
    await bo.do("join_room", code=other)
    await tab.sees("This room is full")
    await tab.go(f"/race/{practice}")
    await tab.settled()
    await tab.play(["draw"])
    await eventually(lambda: tab.latest("moved"))
    await tab.go(f"/room/{code}")
    await tab.sees("1 seat free")


async def test_a_rematch_is_seen_from_a_replay_and_never_waits_in_vain(server, open_tab, join):
    tab, rival = await open_tab(server.http), await join(server, name="Bo")

    async def race():
        await tab.go("/queue/bobby")
        await rival.do("queue", game="bobby")
        await rival.dealt()
        await tab.settled()
        await rival.stop()
        await tab.stop()

    await race()
    await tab.click("Replay")
    await tab.page.reload()
    await rival.do("rematch", race=rival.race)
    await tab.sees("wants a rematch")
    await tab.click("Decline")
    await eventually(lambda: "declined" in str(rival.frames[-1]))

    await race()
    await tab.double_tap("Rematch")
    await tab.sees("Waiting for")
    await rival.do("decline_rematch", race=rival.race)
    await tab.sees("declined the rematch")
    await eventually(lambda: tab.latest("rematch_offer")["players"] == [])

    await race()
    await rival.close()
    await tab.click("Rematch")
    await tab.sees("has left")
