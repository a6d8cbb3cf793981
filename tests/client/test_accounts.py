"""Accounts in the library, the commands and the terminal."""

import asyncio
import json
import logging
import re

import pytest

from samedeal_client import BadCredentials, BadToken, HandleTaken, connect
from samedeal_client.address import parse_addresses
from samedeal_client.identities import Identity, TokenFile
from tests.accounts.members import PASSWORD
from tests.client.screen import terminal

NEW = " pässword with spaces "


async def with_a_result(client):
    race = await client.practice("bobby")
    await race.move("draw")
    await race.stop()
    await race.result()
    return client


async def test_the_library_claims_signs_in_and_hears_of_a_sign_out(shared_server, player, caplog):
    caplog.set_level(logging.DEBUG)
    ada = await with_a_result(await player(shared_server, name="Ada"))
    account = await ada.register("Library.Ada", PASSWORD)
    assert ada.player.handle == "Library.Ada"
    with pytest.raises(HandleTaken):
        await (await player(shared_server)).register("Iibrary.ada", PASSWORD)

    visitor = await player(shared_server, anonymous=True)
    with pytest.raises(BadCredentials):
        await visitor.sign_in("library.ada", NEW)
    await visitor.identify(token=(await visitor.sign_in("library.ada", PASSWORD)).token)
    data = await visitor.export_data()
    assert (len(data["races"]), len(data["replays"]), len(data["devices"])) == (1, 1, 2)
    await visitor.change_password(PASSWORD, NEW)
    with pytest.raises(BadToken, match="signed out"):
        async for _ in ada.events():
            pass
    assert PASSWORD not in caplog.text
    assert account.recovery_code not in caplog.text + repr(account)


async def test_the_commands(shared_server, player, samedeal, tmp_path):
    async def account(*words, typed="", fails=False):
        command = "account", *words, "-s", shared_server.address
        done = await asyncio.to_thread(samedeal.run, *command, typed=typed)
        assert bool(done.returncode) == fails, done
        return done.stdout + done.stderr

    file = TokenFile(parse_addresses(shared_server.address)[0])
    code = re.search(r"code: (\S+)", await account("register", "Commands", typed=PASSWORD))[1]
    owner = file.load().player

    guest = await with_a_result(await player(shared_server))
    file.save(Identity(guest.token, guest.player.id))
    assert "1 race that won't" in await account("sign-in", "commands", typed=PASSWORD, fails=True)
    link = f"<{shared_server.http}/#/recover/{code}>"
    assert "former token" in await account("recover", "-y", typed=f"\ufeff{link}\r\n{NEW}\r\n")
    assert file.load().player == owner

    async with connect(shared_server.address, anonymous=True) as phone:
        await phone.sign_in("commands", NEW, device="Phone")
    listed = re.search(r"(\w+)  Phone", await account("devices"))
    rows = json.loads(await account("devices", "--json"))
    assert [(row["device_id"], row["this_device"]) for row in rows if row["name"] == "Phone"] == [
        (listed[1], False)
    ]
    assert f"{listed[1]},Phone," in await account("devices", "--csv")
    await account("sign-out", listed[1])
    await account("download", str(tmp_path / "mine.json"))
    assert len(json.loads((tmp_path / "mine.json").read_text())["devices"]) == 1
    await account("delete", "--yes", typed=NEW)
    assert file.load() is None


async def test_the_terminal_claims_a_player_and_signs_in_over_a_guest(shared_server, player):
    ada = await player(shared_server, name="Ada")
    async with terminal(ada) as screen:
        await screen.press("n", "c", *"ada-t", "enter", *"password", "enter", *"passwor", "enter")
        await screen.sees("The two passwords differ.")
        assert "passwor " not in screen.text
        await screen.press("d", "enter")
        await screen.sees("Your recovery code")
        await screen.press("k")
        await screen.sees("Ada [@ada-t]", "Change password")

    async with terminal(await with_a_result(await player(shared_server))) as screen:
        await screen.sees("claim your player")
        await screen.press("n", "s")
        await screen.sees("with 1 race")
        await screen.press("y", *"ADA-T", "enter", *"password", "enter")
        await screen.app.workers.wait_for_complete(
            [worker for worker in screen.app.workers if worker.node is screen.app.screen]
        )
    assert screen.app.changed_player and screen.app.token_file.load().player == ada.player.id
