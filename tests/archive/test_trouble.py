"""An archive that is down, missing, wrong or old, and a Redis that is full."""

import asyncio
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
import sqlalchemy as sql
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from samedeal_server.errors import StartupError
from samedeal_server.storage.archive.location import locate
from samedeal_server.storage.archive.shapes import ArchiveError
from samedeal_server.storage.archive.tables import metadata
from tests.archive.moving import LINGER_S, archived, count, inside, let_go
from tests.features.results import beat
from tests.rig.postgres_process import PASSWORD
from tests.rig.races import ranked, verified
from tests.rig.server_process import ServerProcess
from tests.rig.waiting import eventually


def refusal(tmp_path, **flags):
    server = ServerProcess(tmp_path / f"refused{time.monotonic_ns()}", **flags)
    with pytest.raises(AssertionError):
        server.start()
    assert server.process.poll() == 1 and len(server.log().splitlines()) == 1, server.log()
    return server.log()


async def test_play_goes_on_while_the_archive_is_down_and_it_catches_up(
    start_server, redis, join, postgres
):
    url = postgres.new_database()
    nodes = [start_server(archive_url=url), start_server(archive_url=url, workers=2)]
    ada, bo = await join(nodes[0]), await join(nodes[1])
    old = (await beat(ada, bo))["race"]
    await let_go(redis, f"sd:race:{old}")

    postgres.kill()
    try:
        new = [(await beat(ada, bo))["race"] for _ in range(3)]
        assert "archive" in (await ada.refused("unavailable", "get_replay", race=old))["message"]
        redis.advance(LINGER_S)
        nodes[0].stop()
        ada = await join(nodes[0].start(), token=ada.token)
        for node in nodes:
            await eventually(lambda n=node: n.metric("samedeal_archive_down") == 1)
            await eventually(lambda n=node: n.metric("samedeal_archive_backlog") == 3)
            assert node.get("/healthz")[0] == 200
        for race in new:
            assert redis.db.ttl(f"sd:race:{race}") == -1
            await verified(ada, race)
    finally:
        postgres.start()
    await let_go(redis, *(f"sd:race:{race}" for race in new))
    for race in old, *new:
        await verified(bo, race)
    assert count(url, "races") == 4
    await eventually(lambda: "archive_back" in nodes[0].log())
    await eventually(lambda: nodes[0].metric("samedeal_archive_backlog") == 0)

    postgres.signal(signal.SIGSTOP)
    try:
        looker = await join(nodes[0])
        waiting = asyncio.create_task(looker.refused("unavailable", "get_replay", race=old))
        await beat(ada, bo)
        await waiting
        assert nodes[0].stop() == 0
    finally:
        postgres.signal(signal.SIGCONT)
    assert all(PASSWORD not in node.log() for node in nodes)
    assert PASSWORD not in str(redis.db.hgetall("sd:archive"))


async def test_no_node_hides_races_by_starting_without_their_archive(
    start_server, redis, join, admin, sqlite_url, tmp_path
):
    without, server = start_server(), start_server(archive_url=sqlite_url)
    ada, bo = await join(without), await join(without)
    first = (await beat(ada, bo))["race"]
    await let_go(redis, f"sd:race:{first}")
    await ada.refused("unavailable", "get_replay", race=first)
    older = f"sqlite:///{tmp_path}/older.sqlite"
    admin("copy-archive", tmp_path / "archive.sqlite", "--archive-url", older, redis_url=False)
    second = (await beat(ada, bo))["race"]
    await let_go(redis, f"sd:race:{second}")
    for node in without, server:
        node.stop()

    assert "none was given" in refusal(tmp_path, redis_url=redis.url)
    other = f"sqlite:///{tmp_path}/other.sqlite"
    assert "is missing" in refusal(tmp_path, redis_url=redis.url, archive_url=other)
    assert count(other, "races") == 0
    for url, cause in (other, "isn't the archive"), (older, "older than the store"):
        server = start_server(archive_url=url)
        ada, bo = await join(server), await join(server)
        await ada.refused("unavailable", "get_replay", race=second)
        await eventually(lambda s=server, c=cause: c in s.log(), cause)
        latest = (await beat(ada, bo))["race"]
        server.stop()
    assert (count(other, "races"), count(older, "races")) == (0, 1)

    admin("forget-archive")
    ada = await join(server.start())
    await let_go(redis, f"sd:race:{latest}")
    for race in first, latest:
        await verified(ada, race)
    await ada.refused("not_found", "get_replay", race=second)


async def test_an_archive_that_was_never_reached_binds_nobody(start_server, redis, join, postgres):
    server = start_server(archive_url=postgres.url().replace(PASSWORD, "wrong-password"))
    race = (await beat(await join(server), await join(server)))["race"]
    await eventually(lambda: "password authentication failed" in server.log())
    assert "wrong-password" not in server.log()
    server.stop()
    await verified(await join(start_server()), race)
    assert redis.db.ttl(f"sd:race:{race}") > 89 * 86_400
    assert not redis.db.keys("sd:*archive*")


async def test_a_damaged_race_holds_up_no_other(redis, join, sqlite_url, tmp_path):
    redis.db.hset("sd:race:damaged", mapping={"record": "x", "result": "{", "ended_at": "1"})
    server = ServerProcess(tmp_path, redis_url=redis.url, archive_url=sqlite_url).start()
    try:
        await beat(await join(server), await join(server))
        await eventually(lambda: server.metric("samedeal_archived_total") == 1)
    finally:
        server.stop()
    assert redis.db.zrange("sd:to_archive", 0, -1) == ["race:damaged"]
    assert '"race": "damaged"' in server.log()


async def test_a_voided_race_and_a_practice_with_no_move_are_not_archived(
    redis, join, sqlite_url, tmp_path
):
    server = ServerProcess(tmp_path, redis_url=redis.url, archive_url=sqlite_url).start()
    try:
        ada, bo = await join(server), await join(server)
        voided = (await ranked(ada, bo))["race"]
        redis.db.delete(f"sd:run:{voided}:{ada.id}")
        await ada.send("move", race=voided, seq=1, move="draw")
        for player in ada, bo:
            assert (await player.result())["voided"]
        unplayed = (await ada.begin("practice", game="bobby"))["race"]
        await ada.stop()
        await ada.result()
        await beat(ada, bo)
        await archived(redis)
    finally:
        server.stop()
    assert count(sqlite_url, "races") == 1
    assert all(0 < redis.db.ttl(f"sd:race:{race}") <= 3600 for race in (voided, unplayed))


async def test_a_full_redis_can_be_read_administered_and_given_room(
    start_server, redis, join, wire, admin, sqlite_url
):
    server = start_server()
    ada, bo = await join(server), await join(server)
    old = (await beat(ada, bo))["race"]
    redis.advance(3 * 86_400)
    new = (await beat(ada, bo))["race"]
    redis.advance(LINGER_S)
    server.stop()
    redis.db.config_set("maxmemory", 1)

    looker = await wire(server.start())
    await verified(looker, old)
    assert (await looker.do("get_leaderboard", game="bobby", board="rating"))["total"] == 2
    await looker.refused("unavailable", "hello", protocol=1)
    status, why = server.get("/healthz")
    assert status == 503 and "Redis is full" in why and server.log().count("redis_full") == 1
    admin("ban", bo.id)
    assert "banned" in admin("show", bo.id)
    assert "deleted: 1." in admin("forget-races", "--older-than-days", 2)
    await looker.refused("not_found", "get_replay", race=old)

    server.stop()
    server = start_server(archive_url=sqlite_url)
    await archived(redis)
    await eventually(lambda: not redis.db.exists(f"sd:race:{new}"), "the archive to make room")
    assert "by themselves" in admin("forget-races", "--older-than-days", 0, fails=True)
    redis.db.config_set("maxmemory", 0)
    await eventually(lambda: server.get("/healthz")[0] == 200)
    await verified(await join(server, token=ada.token), new)


def test_many_processes_migrate_at_once_to_the_tables_that_the_code_uses(archive_url):
    with ProcessPoolExecutor(6, get_context("fork")) as pool:
        assert list(pool.map(count, [archive_url] * 6, ["about"] * 6)) == [1] * 6
    with inside(archive_url) as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        connection.execute(sql.text("UPDATE alembic_version SET version_num = '99'"))
    with pytest.raises(ArchiveError, match=r"revision 99.*upgrade Samedeal"):
        count(archive_url, "races")


@pytest.mark.parametrize(
    "url",
    [
        "mysql://u:hunter2@host/db",
        "host=db password=hunter2",
        "sqlite://",
        "sqlite:///:memory:",
        *(f"postgresql://u:hunter2{sign}x@host/db" for sign in "@/?#%[ "),
    ],
)
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(StartupError) as refused:
        locate(url)
    assert "URL" in str(refused.value) and "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    "url",
    [
        "postgres://u:hunter2%40@db:5432/races\n",
        "postgresql+psycopg://u:hunter2@db:5432/races?sslmode=require",
        "POSTGRESQL://db:5432/races?password=hunter2",
    ],
)
def test_the_usual_forms_of_a_url_name_one_place(url):
    assert locate(url).name == "PostgreSQL at db:5432/races"
    assert "hunter2" not in repr(locate(url))


def test_a_node_is_ready_without_importing_sqlalchemy():
    check = "import sys, samedeal_server.app.node; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
