"""Claiming a player, and every way in and out."""

import asyncio
import re

from tests.rig.races import ranked
from tests.rig.waiting import eventually

from .members import PASSWORD, claim, token_for

NEW = "a brand new password"


async def test_a_claimed_player_keeps_everything_and_each_device_has_its_token(
    shared_server, join, wire
):
    ada = await join(shared_server)
    await ada.begin("practice", game="bobby")
    await ada.move("draw")
    await ada.stop()
    await ada.result()
    await claim(ada)
    visitor = await wire(shared_server)
    typed = {"handle": f" @{ada.handle.upper()} ", "password": PASSWORD, "device": "Phone"}
    token = (await visitor.do("sign_in", **typed))["token"]
    assert token != ada.token

    phone = await visitor.hello(token=token)
    assert phone.player == {"id": ada.id, "name": ada.handle, "bot": False, "handle": ada.handle}
    assert (await phone.do("get_profile"))["total"] == 1
    devices = (await phone.do("list_devices"))["devices"]
    assert [(each.get("name"), each["current"]) for each in devices] == [
        ("Phone", True),
        (None, False),
    ]

    # A device is signed out by one that takes no seat, and in the middle of a run.
    laptop = await wire(shared_server)
    await laptop.do("identify", token=ada.token)
    await phone.begin("practice", game="bobby")
    assert len((await laptop.do("sign_out", device=devices[0]["id"]))["devices"]) == 1
    assert await phone.closed() == 4002
    await (await wire(shared_server)).refused("bad_token", "hello", protocol=1, token=token)
    assert (await laptop.hello(token=ada.token)).welcome["race"] == phone.race
    assert (await laptop.do("sign_out"))["devices"] == []
    assert await laptop.closed() == 4002


async def test_what_a_claim_refuses_and_a_repeated_one(shared_server, join, wire):
    nobody, ada, bo = await wire(shared_server), *[await join(shared_server, name=n) for n in "AB"]
    await nobody.refused("hello_required", "register", handle="nobody", password=PASSWORD)
    await ada.refused("not_allowed", "sign_out")
    await ada.refused("not_allowed", "change_password", password=PASSWORD, new_password=NEW)
    for weak in "short", "x" * 257, "Paulette":
        await ada.refused("bad_message", "register", handle="paulette", password=weak)

    claims = zip((ada, bo), ("Paula", "РauIa"), strict=True)
    answers = await asyncio.gather(
        *(player.ask("register", handle=handle, password=PASSWORD) for player, handle in claims)
    )
    assert {answer.get("code") for answer in answers} == {None, "handle_taken"}
    winner, account = (ada, answers[0]) if "player" in answers[0] else (bo, answers[1])
    assert account["player"]["name"] == winner.player["name"]
    handle = account["player"]["handle"]
    again = await winner.do("register", handle=handle, password=PASSWORD)
    assert again["player"] == account["player"]
    await winner.refused("bad_credentials", "register", handle=handle, password=NEW)
    await winner.refused("not_allowed", "register", handle="another", password=PASSWORD)


async def test_a_new_password_ends_the_other_devices_and_the_old_secrets(shared_server, join, wire):
    ada = await claim(await join(shared_server), password="cafe\u0301\u00a0au lait")
    other = await wire(shared_server)
    await other.do("identify", token=await token_for(other, ada, "café au lait"))
    await ada.refused("bad_credentials", "change_password", password=NEW, new_password=NEW)
    await other.do("list_devices")

    changed = await ada.do("change_password", password="café au lait", new_password=NEW)
    for request in "list_devices", "sign_out", "export_data", "delete_account":
        await other.refused("bad_token", request)
    await other.refused("bad_credentials", "sign_in", handle=ada.handle, password="café au lait")
    await other.refused("bad_credentials", "recover", code=ada.code, new_password=NEW)
    await other.do("check_recovery_code", code=changed["recovery_code"])
    await token_for(other, ada, NEW)
    assert len((await ada.do("list_devices"))["devices"]) == 2


async def test_a_recovery_code_works_once_however_it_is_typed(shared_server, join, wire):
    ada = await claim(await join(shared_server))
    code = (await ada.do("new_recovery_code", password=PASSWORD))["recovery_code"]
    visitors = [await wire(shared_server) for _ in range(2)]
    await visitors[0].refused("bad_credentials", "check_recovery_code", code=ada.code)
    await visitors[0].refused("bad_message", "recover", code=code, new_password="short")
    await visitors[0].refused("bad_message", "recover", code=code)

    typed = f"“{code.lower().replace('-', ' ')}”."
    answers = await asyncio.gather(
        *(visitor.ask("recover", code=typed, new_password=NEW) for visitor in visitors)
    )
    (back,) = (answer for answer in answers if answer.get("code") != "bad_credentials")
    assert await ada.closed() == 4002
    assert (await join(shared_server, token=back["token"])).id == ada.id
    await token_for(visitors[0], ada, NEW)
    await visitors[0].do("check_recovery_code", code=back["recovery_code"])


async def test_operators_links_bans_idleness_and_a_private_server(
    start_server, redis, admin, join, wire
):
    server = start_server(invite_key="club", log_level="debug")
    ada, guest, idle = [await join(server, invite="club", name="Same") for _ in range(3)]
    await claim(ada, "Ada")
    visitor = await wire(server)

    def link(player):
        printed = admin("recovery-link", player, "--site", "https://cards.example/")
        return re.search(r"https://cards.example/#/recover/\S+", printed)[0]

    expired = link("@ada")
    redis.advance(25 * 3600)
    await visitor.refused("bad_credentials", "recover", code=expired, new_password=NEW)
    fresh = link("ADA")
    await visitor.do("recover", code=fresh, new_password=NEW)
    await visitor.refused("bad_credentials", "recover", code=fresh, new_password=NEW)
    back = await visitor.do("recover", code=link(guest.id))
    assert await guest.closed() == 4002
    guest = await join(server, token=back["token"])

    ada = await join(server, token=await token_for(visitor, ada, NEW))
    start = await ranked(ada, guest)
    assert {player.get("handle") for player in start["players"]} == {"Ada", None}
    code = (await ada.do("new_recovery_code", password=NEW))["recovery_code"]
    await visitor.do("identify", token=ada.token)
    admin("ban", ada.id)
    await visitor.refused("banned", "sign_in", handle="ada", password=NEW)
    await visitor.refused("bad_credentials", "sign_in", handle="ada", password=PASSWORD)
    await visitor.refused("banned", "recover", code=code, new_password=PASSWORD)
    await visitor.refused("banned", "delete_account", password=NEW)
    admin("unban", ada.id)

    await idle.close()
    await eventually(lambda: not redis.db.hexists(f"sd:player:{idle.id}", "conn"))
    redis.advance(900 * 86_400)
    await eventually(lambda: not redis.db.exists(f"sd:player:{idle.id}"))
    signed_in = await visitor.do("sign_in", handle="ada", password=NEW)
    assert (await join(server, token=signed_in["token"])).id == ada.id

    # Nothing that was said, logged or stored holds a secret.
    for wrong in {"handle": 1, "password": NEW}, {"handle": "a", "password": [NEW]}, {NEW: NEW}:
        assert NEW not in (await visitor.refused("bad_message", "sign_in", **wrong))["message"]
    await visitor.refused("bad_message", "sign_in", handle="ada", password=NEW * 100)
    on_disk = "".join(file.read_text("latin-1") for file in redis.folder.rglob("*.aof"))
    assert "$argon2id$" in on_disk
    for secret in PASSWORD, NEW, code, code.replace("-", ""), signed_in["token"]:
        assert secret not in on_disk + server.log() + server.output()
    assert not any(NEW in str(frame) for frame in visitor.frames)
