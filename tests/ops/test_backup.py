"""The backups and restores that docs/operators/running.md and docs/operators/deploy.md describe."""

import os
import stat
from types import SimpleNamespace

import pytest

from samedeal_server.storage.embedded.binary import find_redis
from tests.ops.processes import ADMIN, ROOT, missing, refusal, run
from tests.rig.races import ranked, verified


def succeeds(done):
    assert done.returncode == 0, done
    return done.stdout


@pytest.fixture
def snapshot(tmp_path):
    return tmp_path / "samedeal.rdb"


@pytest.fixture
def admin(tmp_path):
    return lambda *words, data="data": run(*ADMIN, *words, "--data-dir", tmp_path / data)


@pytest.fixture
def redis_tools():
    """Variables that put the tools of the Redis in use on PATH."""
    folder = find_redis().parent
    if not (folder / "redis-cli").exists() or not (folder / "redis-check-rdb").exists():
        missing("redis-cli and redis-check-rdb")
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def restore_script(redis, redis_tools):
    def restore(file):
        with file.open("rb") as stdin:
            return run(
                "sh", ROOT / "deploy/restore-redis.sh", redis.folder, stdin=stdin, **redis_tools
            )

    return restore


@pytest.fixture(params=["embedded", "external"])
def store(request, launch, admin, snapshot):
    if request.param == "embedded":
        return SimpleNamespace(
            server=launch(deal_supply=4),
            back_up=lambda: succeeds(admin("backup", snapshot)),
            restore=lambda: succeeds(admin("restore", snapshot)),
        )
    redis, tools, script = map(request.getfixturevalue, ["redis", "redis_tools", "restore_script"])
    # Otherwise Redis waits 5 s for more replicas before it sends a snapshot.
    redis.db.config_set("repl-diskless-sync-delay", 0)

    def restore():
        redis.kill()
        succeeds(script(snapshot))
        redis.start()

    return SimpleNamespace(
        server=launch(redis_url=redis.url, deal_supply=4),
        back_up=lambda: succeeds(run("redis-cli", "-u", redis.url, "--rdb", snapshot, **tools)),
        restore=restore,
    )


async def practice_deals(player, count):
    return {(await player.begin("practice", game="bobby"))["commitment"] for _ in range(count)}


async def test_a_restore_brings_back_the_moment_of_the_backup_and_no_deal(store, join, wire):
    server = store.server
    ada, bob = await join(server), await join(server)
    race = await ranked(ada, bob)
    await ada.play_to(3)
    for player in ada, bob:
        await player.stop()
    await ada.result()
    board = (await ada.do("get_leaderboard", game="bobby", board="rating"))["entries"]
    assert len(board) == 2
    await bob.begin("daily", game="bobby")
    await bob.play(["draw"] * 2)

    store.back_up()
    await bob.move("draw")
    newcomer = await join(server)
    # These were solved and waiting when the backup was taken.
    dealt = {race["commitment"]} | await practice_deals(ada, 6)
    assert server.stop() == 0
    store.restore()
    server.start()

    ada, daily, bob = (
        await join(server, token=ada.token),
        bob.start,
        await join(server, token=bob.token),
    )
    assert (await bob.expect("board"))["seq"] == 2
    assert bob.start["commitment"] == daily["commitment"]
    assert (await ada.do("get_leaderboard", game="bobby", board="rating"))["entries"] == board
    await verified(ada, race["race"])
    await (await wire(server)).refused("bad_token", "hello", protocol=1, token=newcomer.token)
    assert len(dealt | await practice_deals(ada, 6)) == 13


async def test_a_stopped_store_moves_to_a_new_directory_and_to_an_external_redis(
    launch, join, admin, snapshot, tmp_path, redis, restore_script
):
    server = launch()
    ada = await join(server)
    server.stop()
    succeeds(admin("backup", snapshot))
    assert stat.S_IMODE(snapshot.stat().st_mode) == 0o600

    succeeds(admin("restore", snapshot, data="new"))
    redis.kill()
    succeeds(restore_script(snapshot))
    for moved in launch(data_dir=tmp_path / "new"), launch(redis_url=redis.start().url):
        assert (await join(moved, token=ada.token)).id == ada.id


async def test_a_restore_mends_a_damaged_store_and_keeps_what_it_replaces(
    launch, join, admin, snapshot, tmp_path
):
    server = launch()
    ada = await join(server)
    succeeds(admin("backup", snapshot))
    assert "in use" in refusal(admin("restore", snapshot))
    server.stop()
    next(tmp_path.glob("data/redis/appendonlydir/*.incr.aof")).write_text("damaged")

    said = succeeds(admin("restore", snapshot))
    [kept] = tmp_path.glob("data/replaced-*")
    assert str(kept) in said
    assert next(kept.glob("appendonlydir/*.incr.aof")).read_text() == "damaged"
    assert (await join(server.start(), token=ada.token)).id == ada.id


async def test_a_bad_snapshot_changes_nothing(
    launch, join, admin, snapshot, tmp_path, redis, restore_script
):
    server = launch()
    ada = await join(server, name="Lovelace")
    succeeds(admin("backup", snapshot))
    server.stop()
    redis.db.set("kept", "yes")
    redis.kill()
    whole = snapshot.read_bytes()
    for bad in b"", b"a letter", whole[:-20], whole.replace(b"redis-bits", b"redis-bats"):
        snapshot.write_bytes(bad)
        assert "nothing was changed" in refusal(admin("restore", snapshot))
        assert "Nothing was changed" in refusal(restore_script(snapshot))
    assert "No such file" in refusal(admin("restore", tmp_path / "absent"))
    assert not [*tmp_path.glob("*/restoring*"), *tmp_path.glob("*/replaced*")]
    assert redis.start().db.get("kept") == "yes"
    assert (await join(server.start(), token=ada.token)).id == ada.id


def test_a_backup_that_cant_be_made_says_why(launch, admin, snapshot, tmp_path):
    assert "no Samedeal data" in refusal(admin("backup", snapshot))
    launch()
    assert "No such file" in refusal(admin("backup", tmp_path / "absent" / "samedeal.rdb"))
    assert "Is a directory" in refusal(admin("backup", tmp_path / "data"))
    external = run(*ADMIN, "backup", snapshot, SAMEDEAL_REDIS_URL="redis://127.0.0.1:1")
    assert "redis-cli --rdb" in refusal(external)
    assert not snapshot.exists()
