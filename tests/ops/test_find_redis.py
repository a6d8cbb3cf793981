import json
import os
import subprocess
import sys

import pytest

from samedeal_server.errors import StartupError
from samedeal_server.storage.embedded import binary as embedded_binary
from samedeal_server.storage.embedded.binary import Release
from samedeal_server.storage.embedded.server import embedded_redis, find_redis


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """An empty PATH and an empty cache."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path


@pytest.fixture
def offline(machine, monkeypatch):
    def download(*_):
        raise embedded_binary._FetchError("no network")

    monkeypatch.setattr(embedded_binary, "_download", download)
    return machine


def put_on_path(machine, name, banner):
    """Choosing a program reads only its banner."""
    program = machine / "bin" / name
    program.write_text(f"#!/bin/sh\necho '{banner} sha=00000000:0 bits=64'\n")
    program.chmod(0o755)
    return program


@pytest.mark.parametrize(
    ("name", "banner"),
    [
        ("redis-server", "Redis server v=7.0.15"),
        ("redis-server", "Redis server v=10.0.1"),
        ("valkey-server", "Valkey server v=8.1.1"),
        ("valkey-server", "Server v=7.2.5"),
    ],
)
def test_one_on_path_is_used(offline, name, banner):
    program = put_on_path(offline, name, banner)
    assert find_redis() == program


def test_one_that_is_too_old_is_passed_over(offline):
    put_on_path(offline, "redis-server", "Redis server v=6.2.7")
    valkey = put_on_path(offline, "valkey-server", "Valkey server v=8.1.1")
    assert find_redis() == valkey


def test_one_that_ctrl_c_interrupts_is_asked_again(offline):
    program = offline / "bin" / "redis-server"
    program.write_text(
        f"""#!{sys.executable}
import pathlib, signal
if not (asked := pathlib.Path(__file__ + ".asked")).exists():
    asked.touch()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.raise_signal(signal.SIGINT)
print("Redis server v=8.2.1")
"""
    )
    program.chmod(0o755)
    assert find_redis() == program


def test_with_none_the_error_names_the_ways_to_get_one(offline):
    with pytest.raises(StartupError, match=r"no network.*on PATH.*conda-forge.*--redis-url"):
        find_redis()


@pytest.mark.parametrize(
    ("reader", "writer", "reads"),
    [
        (("Redis", (8, 2)), ("Redis", (7, 0)), True),
        (("Redis", (8, 2)), ("Redis", (8, 2)), True),
        (("Redis", (7, 4)), ("Redis", (8, 0)), False),
        (("Valkey", (8, 0)), ("Redis", (7, 2)), True),
        (("Valkey", (9, 0)), ("Redis", (7, 4)), False),
        (("Redis", (7, 0)), ("Valkey", (7, 2)), False),
    ],
)
def test_which_release_reads_which(reader, writer, reads):
    assert Release(*reader).reads(Release(*writer)) is reads


async def test_an_older_redis_is_never_run_on_a_newer_ones_files(offline):
    put_on_path(offline, "redis-server", "Redis server v=7.0.15")
    (offline / "redis.json").write_text(json.dumps({"writer": ["Redis", [8, 2]]}))
    with pytest.raises(StartupError, match=r"written by Redis 8\.2"):
        async with embedded_redis(offline):
            pass


@pytest.mark.skipif(
    not os.environ.get("SAMEDEAL_REQUIRE_TOOLS"),
    reason="downloads Redis from conda-forge: set SAMEDEAL_REQUIRE_TOOLS=1",
)
def test_processes_that_ask_at_once_share_one_download(machine):
    script = (
        "import sys; from samedeal_server.storage.embedded.binary import find_redis;"
        "print(find_redis()); assert 'rattler' not in sys.modules"
    )
    asking = [
        subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    outputs = [process.communicate()[0] for process in asking]
    assert [process.returncode for process in asking] == [0, 0, 0]
    assert sum("fetching" in output for output in outputs) == 1
    [program] = {output.splitlines()[-1] for output in outputs}
    assert program.startswith(str(machine))
    assert subprocess.check_output([program, "--version"]).startswith(b"Redis server")
