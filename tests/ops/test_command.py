"""The options of `samedeal-server`, and its one line when it can't start."""

import os
import re
import socket

import psutil
import pytest

from samedeal_server.app import cli
from samedeal_server.app.listener import browser_address, listen
from samedeal_server.app.settings import Settings
from tests.ops.processes import ROOT, SERVER, descendants, is_alive, refusal, run, tool
from tests.rig.forked import run_server
from tests.rig.redis_process import free_port

FLAGS = {name: "--" + name.replace("_", "-") for name in Settings.model_fields}


@pytest.fixture
def settings_from(monkeypatch):
    """What the command would start a server with."""
    launched = []
    monkeypatch.setattr("samedeal_server.app.launch.launch", launched.append)
    for name in FLAGS:
        monkeypatch.delenv(f"SAMEDEAL_{name.upper()}", raising=False)

    def parse(*arguments, **variables):
        with monkeypatch.context() as patch:
            patch.setattr("sys.argv", ["samedeal-server", *arguments])
            for name, value in variables.items():
                patch.setenv(name, value)
            with pytest.raises(SystemExit, match="0"):
                cli.main()
        return launched.pop()

    return parse


@pytest.mark.parametrize("name", FLAGS)
def test_every_setting_is_a_flag_and_a_variable_and_is_documented(settings_from, name):
    field = Settings.model_fields[name]
    value = {"log_level": "debug", "games": "bobby"}.get(
        name, "1" if field.annotation is bool else "7"
    )
    by_flag = settings_from(FLAGS[name], *([] if field.annotation is bool else [value]))
    assert getattr(by_flag, name) != field.default
    assert settings_from(**{f"SAMEDEAL_{name.upper()}": value}) == by_flag
    row = re.search(
        rf"^\| `{FLAGS[name]}` \|(.*?)\|", (ROOT / "docs/operators/running.md").read_text(), re.M
    )
    default = "All" if name == "games" else f"`{field.default}`"
    assert row and (not field.default or default in row[1])


def test_a_flag_wins_over_a_variable(settings_from):
    assert settings_from("--port", "0", SAMEDEAL_PORT="9").port == 0
    assert settings_from("--trusted-proxies", "", SAMEDEAL_TRUSTED_PROXIES="::1") == settings_from()
    assert settings_from("--data-dir", "here", SAMEDEAL_REDIS_URL="redis://").redis_url is None
    assert settings_from("--redis-url", "redis://", SAMEDEAL_DATA_DIR="here").data_dir is None


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["--port", "70000"], {}, "--port: Input should be less than or equal to 65535"),
        (["--workers", "0"], {}, "--workers"),
        (["--countdown", "nan"], {}, "--countdown"),
        (["--log-level", "loud"], {}, "debug|info|warning|error"),
        ([], {"SAMEDEAL_PORT": "http"}, "SAMEDEAL_PORT"),
        (["--data-dir", "here", "--redis-url", "redis://"], {}, "not both"),
        # As from `--invite-key "$KEY"` with KEY unset, which must not open the server to all.
        (["--invite-key", ""], {}, "--invite-key"),
        (["--redis-url", ""], {}, "--redis-url"),
        (["--data-dir", ""], {}, "--data-dir"),
        (["--host", ""], {}, "--host"),
    ],
)
def test_a_bad_option_is_named(arguments, variables, cause):
    assert cause in refusal(run_server(*arguments, **variables), status=2)


def test_help_and_version():
    shown = run(*SERVER, "--help").stdout
    assert all(flag in shown for flag in FLAGS.values())
    assert re.fullmatch(r"samedeal-server \d+\.\d+\.\d+\n", run(*SERVER, "--version").stdout)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_printed_address_is_one_that_a_browser_can_open(host):
    with listen(host, 0) as sock:
        assert browser_address(sock) == f"http://127.0.0.1:{sock.getsockname()[1]}"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_busy_port(tmp_path, workers):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = run(*SERVER, "--port", port, "--data-dir", tmp_path / "data", "--workers", workers)
    assert f"port {port}: the port is already in use" in refusal(done)
    assert not (tmp_path / "data").exists()


def test_a_host_that_is_no_name(tmp_path):
    assert "--host" in refusal(run_server("--host", "a..b\n", "--data-dir", tmp_path))


def test_a_locked_data_directory(launch, tmp_path):
    first = launch()
    children = descendants(first.process)
    line = refusal(run_server("--port", 0, "--data-dir", tmp_path / "data"))
    assert f"in use by another samedeal-server (pid {first.process.pid})" in line
    assert all(map(is_alive, children))
    assert first.get("/healthz")[0] == 200


@pytest.mark.parametrize("path", ["file", "file/below"])
def test_a_data_directory_that_is_a_file(tmp_path, path):
    (tmp_path / "file").touch()
    line = refusal(run_server("--port", 0, "--data-dir", tmp_path / path))
    assert f"data directory {tmp_path / path}: Not a directory" in line


def test_an_unwritable_data_directory(tmp_path):
    (tmp_path / "data").mkdir(mode=0o500)
    # Root is held to a directory's mode only once it gives up the right to override it.
    humbled = [tool("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    line = refusal(run(*humbled, *SERVER, "--port", 0, "--data-dir", tmp_path / "data"))
    assert f"data directory {tmp_path / 'data'}: Permission denied" in line


def test_a_disk_that_takes_no_more(tmp_path):
    full = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"]
    line = refusal(run(*full, *SERVER, "--port", 0, "--data-dir", tmp_path))
    assert "Can't write to the data directory" in line


def test_data_that_wont_load(launch, tmp_path):
    launch().stop()
    next(tmp_path.glob("data/redis/appendonlydir/*.incr.aof")).write_text("not a log\n")
    line = refusal(run_server("--port", 0, "--data-dir", tmp_path / "data"))
    assert "left as it was: Bad file format" in line


@pytest.mark.parametrize("workers", [1, 2])
def test_an_unreachable_redis(workers):
    port = free_port()
    url = f"redis://:hunter2@127.0.0.1:{port}"
    line = refusal(run_server("--port", 0, "--redis-url", url, "--workers", workers))
    assert f"Redis at 127.0.0.1:{port}" in line
    assert "hunter2" not in line


@pytest.mark.parametrize("url", ["127.0.0.1:1", "http://127.0.0.1:1", "redis://:hunter2/x@:port"])
def test_a_url_that_is_not_a_redis_url(url):
    line = refusal(run_server("--port", 0, "--redis-url", url))
    assert "Redis URL" in line
    assert "hunter2" not in line


def test_a_failure_after_the_embedded_redis_started_stops_it(tmp_path):
    done = run(*SERVER, "--port", 0, "--data-dir", tmp_path, "--trusted-proxies", "the proxy")
    assert "--trusted-proxies" in refusal(done)
    assert not psutil.pid_exists(int((tmp_path / "redis.lock").read_text()))


def test_too_few_open_files_for_any_player_are_refused(tmp_path):
    few = ["sh", "-c", 'ulimit -n 256; exec "$@"', "sh"]
    said = refusal(run(*few, *SERVER, "--port", 0, "--data-dir", tmp_path / "data"))
    assert "only 256 files" in said and "ulimit" in said
    assert not (tmp_path / "data").exists()
