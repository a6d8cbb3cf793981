"""Making accounts and signing in to them, over plain connections."""

import secrets

PASSWORD = "correct horse battery"


async def claim(player, handle=None, password=PASSWORD):
    """Give a connection's player an account, and the connection its `handle` and `code`."""
    handle = handle or f"member{secrets.token_hex(4)}"
    account = await player.do("register", handle=handle, password=password)
    player.handle, player.code = account["player"]["handle"], account["recovery_code"]
    return player


async def token_for(visitor, member, password=PASSWORD, **fields):
    return (await visitor.do("sign_in", handle=member.handle, password=password, **fields))["token"]


async def download(player):
    whole = await player.do("export_data")
    while cursor := whole.pop("next", None):
        page = await player.do("export_data", cursor=cursor)
        whole |= {name: whole[name] + page[name] for name in ("races", "replays")}
        whole["next"] = page.get("next")
    return whole
