"""The operator's commands, against a running server."""

from tests.rig.races import ranked, secret_line


async def on_boards(client, player):
    found = {}
    for board in "rating", "daily", "season", "fastest":
        page = await client.do("get_leaderboard", game="bobby", board=board)
        for entry in page["entries"]:
            if entry["player"]["id"] == player.id:
                found[board] = entry
    return found


async def clear(redis, player):
    await player.play(secret_line(redis, player.race))
    await player.result()
    return player.race


async def test_rename(server, join, admin):
    ada = await join(server, name="Rude")
    await ada.do("create_room", game="bobby")
    assert "Polite" in admin("rename", ada.id, " Polite ")
    await ada.expect("room", players=[ada.player | {"name": "Polite"}])
    await ada.refused("not_allowed", "set_name", name="Rude")
    ada = await join(server, token=ada.token, name="Rude")
    assert ada.player["name"] == "Polite"

    admin("rename", ada.id, "Polite", "--no-lock")
    await ada.do("set_name", name="Ada")
    assert "U+001B" in admin("rename", ada.id, "\x1b[2J", fails=True)
    assert admin("rename", "nobody", "X", fails=True).count("\n") == 1


async def test_ban_ends_the_run_the_connection_and_every_entry(server, redis, join, wire, admin):
    cheat, bo = await join(server), await join(server)
    await cheat.begin("daily", game="bobby")
    await clear(redis, cheat)
    await ranked(cheat, bo)
    await clear(redis, cheat)
    assert len(await on_boards(bo, cheat)) == 4
    await ranked(cheat, bo)

    admin("ban", cheat.id)
    assert await cheat.closed() == 4003
    await (await wire(server)).refused("banned", "hello", protocol=1, token=cheat.token)
    await bo.expect("progress", race=bo.race, player=cheat.id, outcome="stopped")
    await bo.stop()
    await bo.result()
    assert await on_boards(bo, cheat) == {}

    admin("unban", cheat.id)
    assert (await join(server, token=cheat.token)).id == cheat.id


async def test_suspects_lists_what_strike_then_removes(server, redis, join, admin):
    cheat, bo, bot = await join(server), await join(server), await join(server, bot=True)
    assert "No result" in admin("suspects")
    await bot.begin("daily", game="bobby")
    await clear(redis, bot)
    await ranked(cheat, bo)
    line = secret_line(redis, cheat.race)
    await cheat.play(line[:1])
    redis.advance(200)
    await cheat.play(line[1:])
    slow = (await cheat.result())["race"]
    await ranked(cheat, bo)
    fast = await clear(redis, cheat)
    await cheat.begin("daily", game="bobby")
    daily = await clear(redis, cheat)

    rows = [row.split("\t") for row in admin("suspects", "--ms-per-card", "2000").splitlines()[1:]]
    assert {row[5] for row in rows} == {fast, daily}
    assert (await on_boards(bo, cheat))["fastest"]["race"] == fast

    assert "fastest" in admin("strike", fast, cheat.id)
    assert "daily and season" in admin("strike", daily, cheat.id)
    assert "no board" in admin("strike", daily, cheat.id)
    assert "no run" in admin("strike", daily, bo.id, fails=True)
    left = await on_boards(bo, cheat)
    assert set(left) == {"rating", "fastest"} and left["fastest"]["race"] == slow
