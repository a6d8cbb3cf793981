"""Stopping, killing and restarting a server that runs its own Redis."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from tests.ops.processes import (
    SERVER,
    descendants,
    embedded_process,
    is_alive,
    until_gone,
)
from tests.rig.forked import environment
from tests.rig.races import ranked, verified
from tests.rig.waiting import eventually, until


@pytest.fixture
def in_terminal(tmp_path):
    """Starts the server as a shell does, leading the process group that Ctrl-C goes to."""
    started = []

    def start(*options, before=()):
        process = subprocess.Popen(
            [*before, *SERVER, "--port", "0", "--deal-supply", "2", *options],
            env=environment(SAMEDEAL_DATA_DIR=str(tmp_path / "data")),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.terminate()


@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP], ids=["Ctrl-C", "hang-up"])
def test_ctrl_c_leaves_no_process_behind(in_terminal, workers, number):
    server = in_terminal("--workers", workers)
    assert server.stdout.readline().startswith("Samedeal is ready at http://127.0.0.1:")
    children = descendants(server)
    assert len(children) > int(workers)
    os.killpg(server.pid, number)
    out, log = server.communicate(timeout=30)
    assert (server.returncode, out) == (0, "")
    assert not any(map(is_alive, children))
    assert {json.loads(line)["level"] for line in log.splitlines()} == {"info"}


@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.parametrize("children", [1, 2])
def test_impatient_ctrl_c_while_it_starts(in_terminal, workers, children):
    server = in_terminal("--workers", workers)
    until(lambda: len(descendants(server)) >= children)
    seen = set()
    while server.poll() is None:
        seen.update(descendants(server))
        os.killpg(server.pid, signal.SIGINT)
        time.sleep(0.01)
    _, log = server.communicate()
    assert server.returncode == 0 and "Traceback" not in log, log
    assert not any(map(is_alive, seen))


def test_nohup_is_heeded_and_the_open_files_limit_is_raised(in_terminal):
    server = in_terminal(before=["sh", "-c", 'ulimit -Sn 200; exec nohup "$@"', "sh"])
    server.stdout.readline()
    if not hasattr(psutil.Process, "rlimit"):
        pytest.skip("only Linux shows another process's limits and signals")
    soft, hard = psutil.Process(server.pid).rlimit(resource.RLIMIT_NOFILE)
    assert soft == hard
    with open(f"/proc/{server.pid}/status") as status:
        ignored = next(int(line.split()[1], 16) for line in status if line.startswith("SigIgn"))
    assert ignored >> (signal.SIGHUP - 1) & 1


@pytest.mark.parametrize("workers", [1, 2])
async def test_sigterm_drains_within_5_s_and_the_race_goes_on_after_a_restart(
    launch, join, workers
):
    server = launch(workers=workers)
    ada, deaf = await join(server), await join(server)
    await ranked(ada, deaf)
    await ada.play(["draw"] * 3)
    # This one never answers the close, which makes the drain as long as it can be.
    deaf.socket.transport.pause_reading()
    began = time.monotonic()
    server.signal(signal.SIGTERM)
    assert await ada.closed() == 1012
    assert server.process.wait(30) == 0
    assert time.monotonic() - began < 5
    server.assert_no_failure_logged()

    back = await join(server.start(), token=ada.token)
    assert (await back.expect("board"))["seq"] == 3


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("name", ["data", "d" * 150], ids=["short path", "long path"])
async def test_after_kill_9_the_orphaned_redis_gives_way_and_the_race_finishes(
    launch, join, tmp_path, name, workers
):
    server = launch(data_dir=tmp_path / name, workers=workers)
    players = [await join(server), await join(server)]
    race = (await ranked(*players))["race"]
    await players[0].play(["draw"] * 5)
    await players[1].play(["draw"] * 2)
    orphan, children = embedded_process(server), descendants(server.process)
    server.kill()
    until_gone(set(children) - {orphan})
    assert is_alive(orphan)

    server.start()
    assert not is_alive(orphan)
    players = [await join(server, token=player.token) for player in players]
    assert [(await player.expect("board"))["seq"] for player in players] == [5, 2]
    for player in players:
        await player.stop()
    await players[0].result()
    assert sorted(len(run.moves) for run in (await verified(players[0], race)).runs) == [2, 5]


@pytest.mark.parametrize("mishap", ["frozen", "moved"])
async def test_an_orphan_that_cant_be_asked_to_stop_is_ended(launch, join, tmp_path, mishap):
    server = launch()
    ada = await join(server)
    orphan = embedded_process(server)
    server.kill()
    if mishap == "frozen":
        orphan.suspend()
    else:
        server.flags["data_dir"] = shutil.move(tmp_path / "data", tmp_path / "moved")
    server.start()
    assert not is_alive(orphan)
    assert (await join(server, token=ada.token)).id == ada.id


@pytest.mark.parametrize("workers", [1, 2])
async def test_when_redis_dies_play_resumes_on_the_same_connection(launch, join, workers):
    server = launch(workers=workers)
    ada = await join(server)
    await ada.begin("practice", game="bobby")
    await ada.play(["draw"] * 4)
    dead = embedded_process(server)
    dead.kill()
    until_gone([dead])

    async def synced():
        return (await ada.ask("sync", race=ada.race))["type"] == "board"

    await eventually(synced)
    assert (await ada.move("draw"))["seq"] == 5
    assert "embedded_redis_died" in server.log()


@pytest.mark.parametrize("workers", [1, 2])
async def test_the_log_holds_no_token_and_no_seed(launch, join, wire, workers):
    server = launch(workers=workers, log_level="debug", invite_key="open-sesame")
    players = [await join(server, name="Ada\u00a0<b>", invite="open-sesame") for _ in range(2)]
    await ranked(*players)
    await (await wire(server)).refused("bad_message", "hello", protocol="1", token=players[0].token)
    for player in players:
        await player.move("draw")
        await player.stop()
    seed = (await players[0].result())["seed"]
    server.stop()
    assert all(json.loads(line)["event"] for line in server.log().splitlines())
    for secret in seed, "open-sesame", *(player.token for player in players):
        assert secret not in server.log()
