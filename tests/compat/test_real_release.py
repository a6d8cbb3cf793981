"""Release 1.0.0 itself, installed from its commit: its client, and the store that it writes."""

import sys
from pathlib import Path

import pytest

from samedeal_client import connect
from tests.ops.processes import ROOT, ServerCommand, missing, run
from tests.rig.forked import run_admin
from tests.rig.races import ranked, verified
from tests.rig.server_process import ServerProcess
from tests.spec.transcript import differences

from .frozen import HERE

COMMIT = "a778aee"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The folder that it is installed in. It runs on today's dependencies."""
    if run("git", "-C", ROOT, "cat-file", "-e", COMMIT).returncode:
        missing(f"a clone with commit {COMMIT}")
    folder = tmp_path_factory.mktemp("release")
    source, installed = folder / "source", folder / "installed"
    pip = sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"
    for command in (
        ("git", "clone", "--quiet", "--shared", "--no-checkout", ROOT, source),
        ("git", "-C", source, "checkout", "--quiet", COMMIT),
        (*pip, "--target", installed, source),
    ):
        done = run(*command)
        assert done.returncode == 0, done.stderr
    return installed


@pytest.fixture
def in_release(release, tmp_path):
    """`in_release(script, *words)` runs a program on the release's code, and gives its output."""

    def run_script(script, *words):
        variables = {"PYTHONPATH": str(release), "SAMEDEAL_CONFIG_DIR": str(tmp_path / "config")}
        done = run(sys.executable, release / "bin" / script, *words, **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run_script


@pytest.fixture
def servers():
    started = []
    yield started
    for server in started:
        server.stop()
        server.assert_no_failure_logged()


async def test_its_library_and_commands_work_on_this_server(in_release, server, join, tmp_path):
    later = await join(server)
    await later.do("register", handle="later", password="a long enough password")
    await later.begin("race_house", game="klondike", level="easy")
    await later.stop()
    await later.result()
    in_release(Path(__file__).with_name("program_of_1_0.py"), server.address, later.id, later.race)

    in_release("samedeal", "bot", "--daily", "--name", "Veteran", "-s", server.address)
    assert "Ada" in in_release("samedeal", "leaderboard", "-s", server.address)
    await later.begin("race_house", game="bobby", level="easy")
    await later.move("draw")
    await later.stop()
    await later.result()
    in_release("samedeal", "replay", later.race, "-s", server.address, "-o", tmp_path / "race.json")
    in_release("samedeal", "verify", tmp_path / "race.json")


async def test_its_data_directory_and_its_backup_open_whole(
    release, in_release, servers, join, wire, tmp_path
):
    class ReleasedServer(ServerCommand):
        variables = (("PYTHONPATH", str(release)),)

    def start(kind, data, **flags):
        servers.append(kind(tmp_path / f"server{len(servers)}", data_dir=data, **flags))
        return servers[-1].start()

    data, restored, backup = tmp_path / "data", tmp_path / "restored", tmp_path / "backup.rdb"
    old = start(ReleasedServer, data)
    ada, bo = [
        await (await wire(old, schema=HERE / "v1/schema.json")).hello(name=name)
        for name in ("Ada", "Bo")
    ]
    await ada.refused("bad_message", "list_games")
    finished = (await ranked(ada, bo))["race"]
    await ada.play_to(10)
    for player in ada, bo:
        await player.stop()
    await ada.result()
    await ada.begin("daily", game="blondes_and_brunettes")
    await ada.play_to(3)
    await ada.stop()
    await ada.result()
    reads = [
        {"type": "get_replay", "race": finished},
        {"type": "get_profile", "player": ada.id},
        {"type": "get_leaderboard", "game": "bobby", "board": "rating"},
        {"type": "get_leaderboard", "game": "blondes_and_brunettes", "board": "daily"},
    ]
    answers = [await ada.do(**request) for request in reads]
    in_release("samedeal-admin", "backup", backup, "--data-dir", data)

    async def assert_reads_as_before(server):
        reader = await join(server, token=ada.token)
        for request, then in zip(reads, answers, strict=True):
            now = await reader.do(**request) | {"ref": then["ref"]}
            assert list(differences(then, now, then["type"])) == []
        return reader

    async with connect(old.address, name="Cy") as cy:
        under_way = await cy.race_house("bobby", "easy")
        await under_way.move("draw", "draw")
        assert old.stop() == 0
        new = start(ServerProcess, data, port=old.port)
        await under_way.move("draw")
        await under_way.stop()
        await under_way.result()
        record = await verified(await assert_reads_as_before(new), under_way.id)
        assert {run.player.id: run.moves for run in record.runs}[cy.player.id] == ["draw"] * 3

    restoring = run_admin("restore", backup, "--data-dir", restored)
    assert restoring.returncode == 0, restoring.stderr
    await assert_reads_as_before(start(ServerProcess, restored))
