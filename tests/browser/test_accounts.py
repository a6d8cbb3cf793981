"""A guest claims their player, loses the browser's storage, and is still themself anywhere."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.accounts.members import PASSWORD, claim
from tests.browser.tab import LAN_HOST, PHONE
from tests.rig.waiting import eventually

NEW = "a brand new password"


async def type_in(tab, button, **values):
    """Fill a form as a password manager does: by what each field says that it is for."""
    submit = tab.page.get_by_role("button", name=button)
    form = tab.page.locator("form", has=submit)
    for purpose, text in values.items():
        await form.locator(f"[autocomplete={purpose.replace('_', '-')}]").fill(text)
    await submit.click()


async def sign_in(tab, handle, password):
    async with tab.page.expect_event("load"):
        await type_in(tab, "Sign in", username=handle, current_password=password)


async def keep_the_code(tab):
    box = tab.page.get_by_role("textbox", name="Recovery code")
    code = await box.input_value()
    assert await box.evaluate("box => box.scrollWidth <= box.clientWidth")
    await tab.click("I have kept it")
    return code


async def finds_everything(tab, player, earned):
    await tab.page.locator("#account").get_by_role("link", name="Ada_L").click()
    await tab.sees("1 rated race")
    await eventually(lambda: tab.latest("profile")["player"]["id"] == player)
    assert {name: tab.latest("profile")[name] for name in earned} == earned


async def test_a_claimed_player_outlasts_the_browser_the_node_and_the_store(
    server, start_server, redis, open_tab, join, axe
):
    rival, home = await join(server), await open_tab(server.http)
    await rival.do("queue", game="bobby")
    await expect(home.control("Claim your player")).to_have_count(0)
    await home.click("Race now")
    await rival.dealt()
    await home.settled()
    await home.play(["draw"])
    await rival.stop()
    await home.stop()
    await rival.result()
    await home.go("/")
    await home.click("Play the daily")
    await home.settled()
    await home.stop()
    await eventually(lambda: home.latest("race_end")["mode"] == "daily")
    profile = await rival.do("get_profile", player=home.player)
    earned = {name: profile[name] for name in ("ratings", "streaks", "races", "created_at")}
    player = home.player

    await home.go("/")
    await home.click("Claim your player")
    await type_in(home, "Claim my player", username="Ada L", new_password=PASSWORD)
    await home.sees("so not a space")
    await expect(home.page.locator(".warning")).to_have_count(0)
    assert await home.violations() == []
    await type_in(home, "Claim my player", username="Ada_L")
    code = await keep_the_code(home)
    await home.sees("This device")
    assert await home.violations() == []

    await home.page.evaluate("localStorage.clear(); sessionStorage.clear()")
    await home.page.reload()
    await home.page.locator("#account").get_by_role("link", name="Sign in").click()
    await type_in(home, "Sign in", username="ada_l", current_password=NEW)
    await home.sees("don't match")
    await sign_in(home, "ada_l", PASSWORD)
    await finds_everything(home, player, earned)

    server.kill()
    redis.kill()
    redis.start()
    server.start()
    other = start_server()
    phone = await open_tab(f"http://{LAN_HOST}:{other.port}/sign-in", viewport=PHONE)
    await phone.sees("isn't on HTTPS")
    await sign_in(phone, "Ada_L", PASSWORD)
    await finds_everything(phone, player, earned)
    await home.page.reload()
    await home.sees("1 rated race")

    # The phone changes the password while the other device is in a run.
    await home.go("/")
    await home.click("Practise")
    await home.settled()
    await phone.click("Settings", "Your account and devices", "Change password")
    await type_in(phone, "Change it", current_password=PASSWORD, new_password=NEW)
    newer_code = await keep_the_code(phone)
    await home.sees("This device has been signed out")
    assert (await phone.overflow())[0] == 0
    await home.click("Forgot your password?")
    await home.fill("Recovery code", code)
    await home.click("Go on")
    await home.sees("wrong, used or out of date")
    await home.fill("Recovery code", newer_code.lower())
    await home.click("Go on")
    await type_in(home, "Set the password", new_password=PASSWORD)
    async with home.page.expect_event("load"):
        await keep_the_code(home)

    await home.go("/account")
    async with home.page.expect_download() as saving:
        await home.click("Download my data")
    saved = json.loads((await (await saving.value).path()).read_text())
    assert (saved["player"]["handle"], saved["ratings"]) == ("Ada_L", earned["ratings"])
    await home.click("Delete my player")
    async with home.page.expect_event("load"):
        await type_in(home, "Delete for good", current_password=PASSWORD)
    await home.sees("Sign in")
    await (await join(other)).refused(
        "bad_credentials", "sign_in", handle="Ada_L", password=PASSWORD
    )


async def test_a_private_server_a_guest_with_results_and_two_tabs(
    start_server, admin, open_tab, join
):
    server = start_server(invite_key="club")
    member = await claim(await join(server, invite="club"), "Member")
    await member.close()
    stranger = await open_tab(server.http)
    await stranger.page.locator("dialog").get_by_role("link", name="Sign in").click()
    await sign_in(stranger, "member", PASSWORD)
    await stranger.sees("Streak: 0 days")
    await stranger.page.close()

    first = await open_tab(f"{server.http}/#/invite/club")
    await first.click("Play the daily")
    await first.settled()
    await first.stop()
    await first.go("/")
    await first.click("No thanks")
    await first.page.reload()
    await first.sees("Streak: 1 day")
    await expect(first.control("Claim your player")).to_have_count(0)
    guests_link = f"{server.http}/#/key/{first.latest('welcome')['token']}"

    second = await open_tab(f"{server.http}/sign-in", beside=first)
    await type_in(second, "Sign in", username="member", current_password=PASSWORD)
    await second.sees("with 1 race that won't come along")
    assert not any(frame["type"] == "sign_in" for frame in second.sent)
    async with second.page.expect_event("load"):
        await second.click("Leave them behind")
    await second.sees("Streak: 0 days")
    await first.come_to_front()
    await first.click("Settings", "Play on another device")
    assert await first.link("Your private link") == guests_link
    await first.page.keyboard.press("Escape")
    await first.click("Claim your player", "Delete my player")
    async with first.page.expect_event("load"):
        await first.click("Delete for good")
    await expect(first.page.locator("#account")).to_have_text("Member")

    # The operator's link signs out a seated tab, which must not put a guest in the browser.
    link = re.search(r"http\S+", admin("recovery-link", "member", "--site", server.http))[0]
    third = await open_tab(link + ".", beside=first)
    await type_in(third, "Set the password", new_password=NEW)
    await expect(third.page).to_have_url(f"{server.http}/#/recover")
    async with third.page.expect_event("load"):
        await keep_the_code(third)
    await second.click("Practise")
    await second.settled()
    assert second.player == member.id
    await second.go("/account")
    await second.sees(re.compile(r"Signed in .+ \d+:\d\d.+ · this device"))
    async with second.page.expect_event("load"):
        await second.click("Sign out this device")
    await expect(second.page.locator("#account")).to_have_text("Sign in")


@pytest.mark.parametrize("is_open", [True, False], ids=["open", "closed"])
async def test_a_device_that_is_signed_out_from_afar_forgets_the_name(
    shared_server, open_tab, join, is_open
):
    member = await claim(await join(shared_server))
    tab = await open_tab(f"{shared_server.http}/sign-in")
    await sign_in(tab, member.handle, PASSWORD)
    await expect(tab.page.locator("#account")).to_have_text(member.handle)
    if not is_open:
        await tab.page.goto("about:blank")
    await member.do("change_password", password=PASSWORD, new_password=NEW)
    if is_open:
        await tab.sees("This device has been signed out")
    await tab.page.goto(shared_server.http)
    await tab.click("Practise")
    await tab.settled()
    assert tab.latest("welcome")["player"]["name"].startswith("Guest ")
