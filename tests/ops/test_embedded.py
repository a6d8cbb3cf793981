import asyncio
import json
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote

import psutil
import pytest
import redis
from structlog.testing import capture_logs

from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded.server import embedded_redis, running_url
from tests.ops.processes import is_alive
from tests.rig.waiting import eventually


def ask(url, *command):
    with redis.from_url(url, decode_responses=True) as client:
        return client.execute_command(*command)


def process_of(url):
    return psutil.Process(ask(url, "INFO")["process_id"])


def answers(url):
    try:
        return ask(url, "PING")
    except redis.RedisError:
        return False


def socket_of(url):
    return Path(unquote(url.removeprefix("unix://")))


def stored_files(data_dir):
    return {path: path.read_bytes() for path in data_dir.glob("redis/**/*") if path.is_file()}


async def refusal(data_dir):
    with pytest.raises(StartupError) as raised:
        async with embedded_redis(data_dir):
            pass
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.fixture
async def used_dir(tmp_path):
    async with embedded_redis(tmp_path) as url:
        for number in range(3):
            ask(url, "SET", f"kept{number}", "yes")
    return tmp_path


async def test_it_is_durable_and_private(tmp_path):
    async with embedded_redis(tmp_path / "new" / "data") as url:
        with redis.from_url(url, decode_responses=True) as client:
            config = client.config_get("*")
        assert (config["appendonly"], config["appendfsync"]) == ("yes", "always")
        assert config["maxmemory-policy"] == "noeviction"
        process = process_of(url)
        assert process.net_connections("inet") == []
        assert stat.S_IMODE(socket_of(url).parent.stat().st_mode) == 0o700
    assert not is_alive(process)


@pytest.mark.parametrize("name", ["x" * 200, "a b#c?d%20'e\"", "données 数据", "--port"])
async def test_any_directory_name_keeps_its_data(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    async with embedded_redis(Path(name)) as url:
        ask(url, "SET", "kept", "yes")
    async with embedded_redis(Path(name)) as url:
        assert running_url(tmp_path / name) == url
        assert ask(url, "GET", "kept") == "yes"


async def test_a_long_path_gets_a_private_socket_elsewhere_that_is_cleared_away(
    tmp_path, monkeypatch
):
    long_temp = tmp_path / ("t" * 120)
    long_temp.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(long_temp))
    async with embedded_redis(tmp_path / ("d" * 120)) as url:
        assert answers(url)
        assert stat.S_IMODE(socket_of(url).parent.stat().st_mode) == 0o700
    assert not socket_of(url).parent.exists()


@pytest.mark.parametrize("name", ["short", "x" * 150])
async def test_a_redis_that_dies_comes_back_at_the_same_url(tmp_path, name):
    async with embedded_redis(tmp_path / name) as url:
        for death in range(2):
            ask(url, "SET", "kept", death)
            process = process_of(url)
            process.kill()
            await eventually(lambda process=process: not is_alive(process) and answers(url))
            assert ask(url, "GET", "kept") == str(death)


async def test_a_directory_has_one_server(tmp_path):
    async with embedded_redis(tmp_path) as url:
        first = process_of(url)
        assert "in use by another samedeal-server" in await refusal(tmp_path)
        assert process_of(url) == first


async def test_a_copy_of_a_live_directory_leaves_the_original_alone(tmp_path):
    original, copy = tmp_path / ("o" * 120), tmp_path / "copy"
    async with embedded_redis(original) as url:
        ask(url, "SET", "kept", "yes")
        shutil.copytree(original, copy)
        with pytest.raises(StartupError, match="No samedeal-server is running"):
            running_url(copy)
        async with embedded_redis(copy) as other:
            assert ask(other, "GET", "kept") == "yes"
        assert answers(url)


async def test_there_is_no_url_without_a_server(used_dir):
    for data_dir in (used_dir, used_dir / "never used"):
        with pytest.raises(StartupError, match="No samedeal-server is running"):
            running_url(data_dir)
    assert not (used_dir / "never used").exists()


def garble_the_log(files):
    log = next(files.glob("*.incr.aof"))
    log.write_bytes(log.read_bytes().replace(b"*3", b"?3", 1))


DAMAGE = {
    "garbled log": garble_the_log,
    "garbled base": lambda files: next(files.glob("*.base.rdb")).write_bytes(b"REDIS9999"),
    "missing log": lambda files: next(files.glob("*.incr.aof")).unlink(),
    "missing manifest": lambda files: next(files.glob("*.manifest")).unlink(),
    "empty manifest": lambda files: next(files.glob("*.manifest")).write_bytes(b""),
    "everything missing": shutil.rmtree,
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_it_never_starts_empty_over_data_that_wont_load(used_dir, damage):
    DAMAGE[damage](used_dir / "redis" / "appendonlydir")
    before = stored_files(used_dir)
    for _ in range(2):
        assert str(used_dir) in await refusal(used_dir)
    assert stored_files(used_dir) == before


async def test_a_snapshot_dropped_into_a_new_directory_is_not_ignored(tmp_path):
    (tmp_path / "redis").mkdir()
    (tmp_path / "redis" / "dump.rdb").write_bytes(b"REDIS" + bytes(500))
    assert "samedeal-admin restore" in await refusal(tmp_path)


TORN = b"*3\r\n$3\r\nSET\r\n$4\r\nto"


@pytest.mark.parametrize("tail", [TORN, bytes(512), TORN + bytes(4096)], ids=len)
async def test_a_write_torn_by_a_power_cut_costs_only_itself(used_dir, tail):
    with next(used_dir.glob("redis/appendonlydir/*.incr.aof")).open("ab") as log:
        log.write(tail)
    async with embedded_redis(used_dir) as url:
        assert sorted(ask(url, "KEYS", "*")) == ["kept0", "kept1", "kept2"]


@pytest.mark.parametrize("tail", [bytes(512) + b"x", bytes(2 << 20)], ids=len)
async def test_the_repair_that_a_refusal_gives_can_be_run_as_it_stands(used_dir, tail):
    with next(used_dir.glob("redis/appendonlydir/*.incr.aof")).open("ab") as log:
        log.write(tail)
    repair = (await refusal(used_dir)).rpartition("with: ")[2]
    subprocess.run(repair, shell=True, input=b"y\n", check=True)
    async with embedded_redis(used_dir) as url:
        assert sorted(ask(url, "KEYS", "*")) == ["kept0", "kept1", "kept2"]


async def test_the_directory_records_who_wrote_it(tmp_path):
    async with embedded_redis(tmp_path) as url:
        info = ask(url, "INFO")
    version = info.get("valkey_version") or info["redis_version"]
    _, recorded = json.loads((tmp_path / "redis.json").read_text())["writer"]
    assert recorded == [int(part) for part in version.split(".")[:2]]


async def test_a_damaged_record_says_what_to_do(used_dir):
    (used_dir / "redis.json").write_text("{")
    assert "delete it and start again" in await refusal(used_dir)
    (used_dir / "redis.json").unlink()
    async with embedded_redis(used_dir) as url:
        assert ask(url, "GET", "kept0") == "yes"


async def test_stopping_while_it_starts_leaves_no_redis(used_dir):
    before = set(psutil.Process().children())

    def new_redis():
        started = set(psutil.Process().children()) - before
        pid = (used_dir / "redis.lock").read_text().strip()
        return [child for child in started if str(child.pid) == pid]

    async def start():
        async with embedded_redis(used_dir):
            await asyncio.Event().wait()

    starting = asyncio.create_task(start())
    [process] = await eventually(new_redis)
    starting.cancel()
    await asyncio.wait([starting])
    assert not is_alive(process)


async def test_a_restart_waits_for_missing_data_rather_than_start_empty(used_dir):
    files = used_dir / "redis" / "appendonlydir"
    async with embedded_redis(used_dir) as url:
        with capture_logs() as logs:
            files.rename(used_dir / "aside")
            process_of(url).kill()
            await eventually(lambda: any("won't load" in log.get("cause", "") for log in logs))
        assert not answers(url)
        (used_dir / "aside").rename(files)
        await eventually(lambda: answers(url))
        assert ask(url, "GET", "kept0") == "yes"
