"""The backups and restores that docs/operators/running.md and docs/operators/deploy.md describe."""

import gzip
import os
import shutil
import stat
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from redis import Redis

from samedeal_server.storage.embedded.binary import find_redis, release_of
from samedeal_server.storage.embedded.server import running_url
from tests.archive.moving import archived, count, let_go
from tests.compat import store_text
from tests.compat.frozen import HERE, read
from tests.features.results import beat
from tests.ops.processes import ROOT, SERVER, missing, refusal, run
from tests.rig import postgres_process
from tests.rig.forked import run_admin
from tests.rig.races import ranked, verified
from tests.rig.redis_process import RedisProcess

pytestmark = pytest.mark.forked_servers


def succeeds(done):
    assert done.returncode == 0, done
    return done.stdout


def part_of(backup, name):
    with tarfile.open(backup) as tar:
        return tar.extractfile(name).read()


def embedded_store(server):
    """The embedded Redis, as much like a `RedisProcess` as moving its clock takes."""
    store = RedisProcess(server.flags["data_dir"])
    store.db = Redis.from_url(running_url(server.flags["data_dir"]), decode_responses=True)
    return store


@pytest.fixture
def snapshot(tmp_path):
    return tmp_path / "samedeal.rdb"


@pytest.fixture
def admin(tmp_path):
    return lambda *words, data="data": run_admin(*words, "--data-dir", tmp_path / data)


@pytest.fixture
def redis_tools():
    """Variables that put the tools of the Redis in use on PATH."""
    folder = find_redis().parent
    if not (folder / "redis-cli").exists():
        missing("redis-cli")
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def restore_script(redis, redis_tools):
    def restore(file, **variables):
        with file.open("rb") as stdin:
            return run(
                "sh",
                ROOT / "deploy/restore-redis.sh",
                redis.folder,
                stdin=stdin,
                **redis_tools | variables,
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
    whole, bare = snapshot.read_bytes(), part_of(snapshot, "redis.rdb")
    changed = [each.replace(b"redis-bits", b"redis-bats") for each in (whole, bare)]
    for bad in b"", b"a letter", whole[: whole.index(bare) + 100], bare[:-20], *changed:
        snapshot.write_bytes(bad)
        assert "nothing was changed" in refusal(admin("restore", snapshot))
        assert "Nothing was changed" in refusal(restore_script(snapshot))
    assert "No such file" in refusal(admin("restore", tmp_path / "absent"))
    assert not [*tmp_path.glob("*/restoring*"), *tmp_path.glob("*/replaced*")]
    assert redis.start().db.get("kept") == "yes"
    assert (await join(server.start(), token=ada.token)).id == ada.id


def test_a_backup_may_be_compressed_or_packed_again(
    launch, admin, snapshot, tmp_path, redis, restore_script
):
    server = launch()
    embedded_store(server).db.set("kept", "yes")
    succeeds(admin("backup", snapshot))
    server.stop()
    compressed = gzip.compress(snapshot.read_bytes())
    (tmp_path / "unpacked").mkdir()
    (tmp_path / "unpacked" / "redis.rdb").write_bytes(part_of(snapshot, "redis.rdb"))
    repacked = shutil.make_archive(tmp_path / "repacked", "gztar", tmp_path, "unpacked")

    for number, whole in enumerate([compressed, Path(repacked).read_bytes()]):
        redis.kill()
        snapshot.write_bytes(whole[: len(whole) // 2])
        assert "nothing was changed" in refusal(admin("restore", snapshot))
        assert "Nothing was changed" in refusal(restore_script(snapshot))
        snapshot.write_bytes(whole)
        succeeds(admin("restore", snapshot, data=f"restored{number}"))
        succeeds(restore_script(snapshot))
        assert redis.start().db.getdel("kept") == "yes"
    assert embedded_store(launch(data_dir=tmp_path / "restored1")).db.get("kept") == "yes"


def test_a_backup_that_cant_be_made_says_why(launch, admin, snapshot, tmp_path):
    assert "no Samedeal data" in refusal(admin("backup", snapshot))
    launch()
    assert "No such file" in refusal(admin("backup", tmp_path / "absent" / "samedeal.rdb"))
    assert "Is a directory" in refusal(admin("backup", tmp_path / "data"))
    external = run_admin("backup", snapshot, SAMEDEAL_REDIS_URL="redis://127.0.0.1:1")
    assert "redis-cli --rdb" in refusal(external)
    assert not snapshot.exists()


async def test_a_backup_holds_the_archive_and_moves_it_to_postgresql(
    launch, join, admin, snapshot, tmp_path, redis, restore_script, postgres
):
    server = launch()
    ada, bo = await join(server), await join(server)
    kept = (await beat(ada, bo))["race"]
    await let_go(embedded_store(server), f"sd:race:{kept}")
    succeeds(admin("backup", snapshot))
    later = (await beat(ada, bo))["race"]
    await archived(embedded_store(server))
    server.stop()

    async def is_as_backed_up(server):
        player = await join(server, token=ada.token)
        await verified(player, kept)
        await player.refused("not_found", "get_replay", race=later)
        server.stop()

    whole = snapshot.read_bytes()
    at = whole.index(kept.encode(), whole.index(b"SQLite format"))
    for bad in whole[:at] + b"?" + whole[at + 1 :], whole[: whole.index(b"SQLite format") - 1536]:
        (tmp_path / "bad").write_bytes(bad)
        assert "nothing was changed" in refusal(admin("restore", tmp_path / "bad"))
    succeeds(admin("restore", snapshot))
    [replaced] = tmp_path.glob("data/replaced-*/archive/archive.sqlite")
    assert count(f"sqlite:///{replaced}", "races") == 2
    await is_as_backed_up(server.start())

    # To the Compose file's kind of store, and then through PostgreSQL's own tools.
    redis.kill()
    assert "copy-archive" in succeeds(restore_script(snapshot))
    (tmp_path / "archive.sqlite").write_bytes(part_of(snapshot, "archive.sqlite"))
    first, second = postgres.new_database(), postgres.new_database()
    copy = "copy-archive", tmp_path / "archive.sqlite"
    assert "Races: 1." in succeeds(run_admin(*copy, SAMEDEAL_ARCHIVE_URL=first))
    assert "holds races already" in refusal(run_admin(*copy, SAMEDEAL_ARCHIVE_URL=first))
    tools, dump = postgres_process.programs(), tmp_path / "archive.dump"
    succeeds(run(tools / "pg_dump", "-Fc", "-f", dump, first))
    succeeds(run(tools / "pg_restore", "--clean", "--if-exists", "-1", "-d", second, dump))
    await is_as_backed_up(launch(redis_url=redis.start().url, archive_url=second))

    # The embedded Redis with PostgreSQL: restored into it, and backed up from it.
    third = postgres.new_database()
    succeeds(admin("restore", snapshot, "--archive-url", third, data="mixed"))
    assert "is missing" in refusal(admin("backup", snapshot, data="mixed"))
    succeeds(admin("backup", snapshot, "--archive-url", third, data="mixed"))
    succeeds(admin("restore", snapshot, data="again"))
    await is_as_backed_up(launch(data_dir=tmp_path / "again"))


async def test_a_backup_of_release_1_0_0_is_restored(
    launch, wire, admin, snapshot, tmp_path, redis, redis_tools
):
    facts = read(HERE / "v1" / "store.json")
    store_text.load(redis, HERE / "v1" / "store.txt")
    redis.db.config_set("repl-diskless-sync-delay", 0)
    succeeds(run("redis-cli", "-u", redis.url, "--rdb", snapshot, **redis_tools))
    succeeds(admin("restore", snapshot))
    server = launch()
    await archived(embedded_store(server))
    request, answer = next(pair for pair in facts["reads"] if pair[1]["type"] == "replay")
    assert (await (await wire(server)).do(**request))["record"] == answer["record"]
    server.stop()
    assert count(f"sqlite:///{tmp_path}/data/archive/archive.sqlite", "races") >= 10

    shutil.rmtree(tmp_path / "data" / "archive")
    assert "forget-archive" in run(*SERVER, "--port", 0, "--data-dir", tmp_path / "data").stderr
    succeeds(admin("forget-archive"))
    server.start()


def test_valkey_is_given_no_snapshot_that_it_cant_load(
    redis, redis_tools, restore_script, snapshot
):
    valkey = shutil.which("valkey-server", path=ROOT / ".tools/valkey/bin") or missing("Valkey")
    redis.db.set("kept", "yes")
    redis.db.config_set("repl-diskless-sync-delay", 0)
    succeeds(run("redis-cli", "-u", redis.url, "--rdb", snapshot, **redis_tools))
    redis.kill()
    done = restore_script(snapshot, PATH=f"{os.path.dirname(valkey)}:{os.environ['PATH']}")
    if release_of(Path(valkey)).reads(release_of(find_redis())):
        assert "Restored" in succeeds(done)
    else:
        assert "Nothing was changed" in refusal(done)
        assert redis.start().db.get("kept") == "yes"
