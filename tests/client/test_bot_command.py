"""A bot that thinks for long, is interrupted, or is left alone in its room."""

import asyncio
import csv
import io
import json
import signal
import time

import pytest

from tests.client.printed import output, read_until
from tests.rig.server_process import ServerProcess
from tests.rig.waiting import eventually

PONDERS = """
import pathlib, signal

def pick(view):
    signal.signal(signal.SIGALRM, signal.SIG_IGN)  # Only the main thread may.
    if view.piles["w"]:
        return None
    print("Thinking", flush=True)
    while not pathlib.Path("enough").exists():
        sum(range(10_000))
    return "draw"
"""


class Impatient(ServerProcess):
    main = "tests.client.impatient_server:serve"


@pytest.fixture
def impatient(tmp_path, redis):
    server = Impatient(tmp_path / "node", redis_url=redis.url).start()
    yield server
    server.stop()


async def test_the_library_keeps_its_connection_while_a_strategy_blocks_the_loop(impatient, player):
    client, loop = await player(impatient), asyncio.get_running_loop()
    race = await client.practice("bobby")
    connection = client._link.connection

    def think(view):
        assert asyncio.get_running_loop() is loop
        if view.piles["w"]:
            return None
        time.sleep(5)
        return "draw"

    await race.play(think)
    assert race.history == {1: "draw"}
    assert client._link.connection is connection


@pytest.fixture
def ponderer(start, tmp_path):
    (tmp_path / "ponders.py").write_text(PONDERS)

    async def think_on(server):
        bot = start("bot", "-s", server.address, "--practice", "--strategy", "ponders:pick")
        await asyncio.to_thread(read_until, bot, "Thinking")
        return bot

    return think_on


async def test_the_command_reconnects_during_a_think(shared_server, relay, ponderer, tmp_path):
    line = await relay(shared_server)
    bot = await ponderer(line)
    line.cut()
    await eventually(lambda: line.requests["hello"] == 2)
    (tmp_path / "enough").touch()
    assert "stopped" in await asyncio.to_thread(output, bot)
    assert line.requests["move"] == 1


async def test_ctrl_c_ends_a_think(shared_server, ponderer):
    bot = await ponderer(shared_server)
    bot.send_signal(signal.SIGINT)
    _, said = bot.communicate(timeout=30)
    assert (bot.returncode, said.strip()) == (130, "")


@pytest.mark.parametrize(
    ("answer", "said"), [("leaves", "Bo has left"), ("declines", "declined"), ("idles", "in 1 s")]
)
async def test_no_rematch_ends_the_bot(shared_server, start, player, answer, said):
    bo = await player(shared_server, name="Bo")
    room = await bo.create_room("bobby")
    flags = "--room", room.code, "--races", 2, "--json", "--wait", 1 if answer == "idles" else 100
    bot = start("bot", "-s", shared_server.address, "--strategy", "easy", *flags)
    race = await bo.next_race()
    await race.play(lambda view: None)
    if answer == "leaves":
        await bo.close()
    elif answer == "declines":
        await bo.decline_rematch(race)
    out, err = await asyncio.to_thread(bot.communicate, timeout=60)
    assert bot.returncode == 1 and said in err.splitlines()[-1]
    assert [(run["race"], run["name"]) for run in json.loads(out)] == [
        (race.id, "Easy bot"),
        (race.id, "Bo"),
    ]


def test_a_bots_result_is_the_same_table_from_each_command(server, samedeal):
    def table(*words):
        done = samedeal.run(*words, "--csv", SAMEDEAL_SERVER=server.address)
        assert done.returncode == 0
        return list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))

    [run] = table("bot", "--daily", "--name", "@Zoë", "--strategy", "easy")
    [entry] = table("leaderboard", "daily", "--bots")
    assert entry["Name"] == "'@Zoë"
    assert all(entry[key] == run[key] for key in ("Name", "Score", "Time (ms)", "Player id"))
    [run] = table("bot", "--practice", "--strategy", "easy")
    assert table("replay", run["Race"]) == table("verify", f"{run['Race']}.json") == [run]
    assert "-o -" in samedeal.complaint("replay", run["Race"], "-o", "-", "--json")
