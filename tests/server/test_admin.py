"""The operator's commands, against a running server."""

import asyncio
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from samedeal_server.app.admin import app
from tests.features.results import beat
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


@pytest.fixture
def ask_admin(redis):
    """Like `admin`, but in this process, which saves starting Python for each command."""

    async def run(*words, fails=False):
        words = [*map(str, words), "--redis-url", redis.url]
        done = await asyncio.to_thread(CliRunner().invoke, app, words, catch_exceptions=False)
        assert bool(done.exit_code) == fails, done.output
        return done.output

    with patch("samedeal_server.logs.configure"):
        yield run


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
    before = await on_boards(bo, cheat)
    assert len(before) == 4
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
    back = await on_boards(bo, cheat)
    assert back.pop("rating")["races"] == 2
    assert back == {board: before[board] for board in ("daily", "season", "fastest")}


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


async def test_a_player_is_found_by_name_and_a_rename_is_seen_at_once(server, join, ask_admin):
    names = "Rude 👩\u200d🔧", "Émile", "Twin", "twin"
    rude, emile, *twins = [await join(server, name=name) for name in names]
    await join(server, name=emile.id)
    await beat(rude, emile)
    await emile.begin("race_ghost", race=rude.race)
    await emile.stop()
    await emile.result()

    assert f"{rude.id} ({names[0]}), joined" in await ask_admin("find", "RUDE")
    assert emile.id in await ask_admin("find", "emil")
    assert "And 1 more" in await ask_admin("find", "twin", "--limit", 1)
    assert "No player" in await ask_admin("find", "*\udcff")
    link = f"<https://cards.example/#/player/{emile.id}?offset=15>."
    for pasted in link, f" {emile.id.upper()}.", emile.id, "E\u0301MILE ", "“Émile”":
        shown = await ask_admin("show", pasted)
        assert shown.startswith(f"{emile.id} (Émile)") and rude.race in shown
    refusal = await ask_admin("ban", "Twin", fails=True)
    assert all(twin.id in refusal for twin in twins) and refusal.count("\n") == 1
    for nobody in "Twi", "", "x" * 5000, "\udcff\x1b":
        assert "no player with that id or name" in await ask_admin("ban", nobody, fails=True)

    await ranked(rude, twins[0])
    await ask_admin("rename", names[0], "Polite", "--reason", "see\nthe rules")
    polite = rude.player | {"name": "Polite"}
    await rude.expect("renamed", player=polite)
    history = (await emile.do("get_profile"))["races"]
    assert [past["opponent"]["name"] for past in history] == ["Polite", "Polite"]
    assert polite in (await emile.do("list_races"))["races"][0]["players"]
    await ask_admin("show", names[0], fails=True)
    await ask_admin("ban", "polite")
    assert await rude.closed() == 4003
    assert "banned already" in await ask_admin("ban", "polite")
    await twins[0].stop()
    assert polite in [each["player"] for each in (await twins[0].result())["standings"]]

    renamed, banned = (await ask_admin("log", "Polite")).splitlines()
    assert renamed.endswith(f"rename {rude.id} ({names[0]}) to Polite, locked: see\\nthe rules")
    assert banned.endswith(f"ban {rude.id} (Polite)")
    assert "Nothing" in await ask_admin("log", "Émile")


async def test_a_sealed_daily_is_reviewed_struck_and_restored(server, join, ask_admin, tmp_path):
    ada, file = await join(server, name="Ada"), tmp_path / "daily.json"
    await ada.begin("daily", game="bobby")
    for words in ("replay", ada.race), ("strike", ada.race, "Ada"):
        assert "still going" in await ask_admin(*words, fails=True)
    await ada.play_to(7)
    await ada.stop()
    await ada.result()
    await ada.refused("not_revealed", "get_replay", race=ada.race)
    link = f"https://cards.example/#/replay/{ada.race}"
    assert "keep the record private" in await ask_admin("replay", link, "-o", file)
    verify = [Path(sys.executable).with_name("samedeal"), "verify", file]
    assert "verifies" in subprocess.run(verify, capture_output=True, text=True).stdout
    assert "Can't write" in await ask_admin("replay", link, "-o", tmp_path, fails=True)
    before = await ada.do("get_daily", game="bobby")

    await ask_admin("strike", link, "Ada")
    info = await ada.do("get_daily", game="bobby")
    assert (info["struck"], info["own"], info["race"]) == (True, None, ada.race)
    assert (await ada.do("get_profile"))["races"][0]["struck"]
    assert (await ada.do("sync", race=ada.race))["daily"]["rank"] is None
    assert f"Struck: {ada.race}" in await ask_admin("show", "Ada")
    assert "no result" in await ask_admin("strike", "nosuchrace", "Ada", fails=True)

    assert "daily and season" in await ask_admin("unstrike", ada.race, "Ada")
    assert "isn't struck" in await ask_admin("unstrike", ada.race, "Ada")
    assert await ada.do("get_daily", game="bobby") | {"ref": 0} == before | {"ref": 0}
    assert "struck" not in (await ada.do("get_profile"))["races"][0]
    commands = [line.split()[4] for line in (await ask_admin("log")).splitlines()]
    assert commands == ["replay", "replay", "strike", "unstrike"]
