"""Every form of --redis-url against a real Redis, and the warnings about a careless one."""

import json
import signal
import subprocess
from urllib.parse import quote

import pytest

from samedeal_server.storage.embedded.binary import find_redis
from tests.ops.processes import refusal, workers
from tests.rig.forked import run_server
from tests.rig.redis_process import free_port
from tests.rig.waiting import until

pytestmark = pytest.mark.forked_servers

PASSWORD = "hunter2 @:/?#%"
IN_URL = quote(PASSWORD, safe="")
NO_CONFIG = "--rename-command", "CONFIG", ""


@pytest.fixture
def plays_on(launch, join):
    async def play(url, **flags):
        server = launch(redis_url=url, **flags)
        ada = await join(server)
        await ada.begin("practice", game="bobby")
        assert (await ada.move("draw"))["seq"] == 1
        assert "hunter2" not in server.log()
        return server

    return play


@pytest.fixture
def tls(certificate):
    return {"tls-cert-file": certificate.cert, "tls-key-file": certificate.key} | {
        "tls-ca-cert-file": certificate.cert,
        "tls-auth-clients": "no",
    }


@pytest.fixture
def start_sentinel(tmp_path):
    started = []

    def start(*lines):
        config, log = (tmp_path / f"sentinel{len(started)}.{kind}" for kind in ("conf", "log"))
        config.write_text("\n".join(["bind 127.0.0.1", f'dir "{tmp_path}"', *lines, ""]))
        with log.open("w") as output:
            started.append(subprocess.Popen([find_redis(), config, "--sentinel"], stdout=output))
        until(lambda: "+monitor" in log.read_text(), "Sentinel to start")
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def as_options(settings):
    return [word for name, value in settings.items() for word in (f"--{name}", value)]


def refused(url):
    line = refusal(run_server("--port", 0, "--redis-url", url))
    assert "hunter2" not in line
    return line


async def test_a_password(start_redis, plays_on):
    store = start_redis("--requirepass", PASSWORD)
    server = await plays_on(f"redis://:{IN_URL}@127.0.0.1:{store.port}/3", workers=2)
    assert not any("hunter2" in " ".join(worker.cmdline()) for worker in workers(server))
    assert "password" in refused(f"redis://:hunter2@127.0.0.1:{store.port}")
    assert "password" in refused(store.url)


async def test_a_user_who_may_not_read_the_configuration(redis, plays_on):
    rights = "on", f">{PASSWORD}", "~*", "&*", "+@all", "-@admin"
    redis.db.execute_command("ACL", "SETUSER", "game", *rights)
    server = await plays_on(f"redis://game:{IN_URL}@127.0.0.1:{redis.port}")
    assert "game" in {client["user"] for client in redis.db.client_list()}
    assert "won't show its configuration" in server.log()


async def test_tls_trusts_only_the_given_authority(start_redis, plays_on, tls, certificate):
    port = free_port()
    start_redis(*as_options(tls | {"tls-port": port}))
    await plays_on(f"rediss://127.0.0.1:{port}?ssl_ca_certs={certificate.cert}")
    assert "certificate" in refused(f"rediss://127.0.0.1:{port}")


@pytest.mark.lowest_versions
async def test_sentinel_with_both_passwords_and_one_sentinel_down(
    start_redis, start_sentinel, plays_on
):
    store, port = start_redis("--requirepass", PASSWORD), free_port()
    start_sentinel(
        f"port {port}",
        "requirepass hunter2",
        f"sentinel monitor main 127.0.0.1 {store.port} 1",
        f'sentinel auth-pass main "{PASSWORD}"',
    )
    sentinels = f"redis+sentinel://:{IN_URL}@127.0.0.1:{free_port()},127.0.0.1:{port}"
    await plays_on(f"{sentinels}/main/0?sentinel_password=hunter2")
    assert "other" in refused(f"{sentinels}/other?sentinel_password=hunter2")
    assert "Sentinel" in refused(f"{sentinels}/main?sentinel_password=hunter22")


@pytest.mark.lowest_versions
async def test_a_frozen_first_sentinel_is_passed_over(redis, start_sentinel, plays_on):
    """It accepts connections and never answers. redis-py before 8.2 keeps asking it for 9 s."""
    ports, sentinels = [], []
    for _ in range(2):
        ports.append(free_port())
        monitor = f"sentinel monitor main 127.0.0.1 {redis.port} 2"
        sentinels.append(start_sentinel(f"port {ports[-1]}", monitor))
    sentinels[0].send_signal(signal.SIGSTOP)
    server = await plays_on(f"redis+sentinel://127.0.0.1:{ports[0]},127.0.0.1:{ports[1]}/main")
    assert server.get("/healthz")[0] == 200


@pytest.mark.lowest_versions
async def test_sentinel_over_tls(start_redis, start_sentinel, plays_on, tls, certificate):
    store_port, port = free_port(), free_port()
    start_redis(*as_options(tls | {"tls-port": store_port}))
    start_sentinel(
        *(f'{name} "{value}"' for name, value in tls.items()),
        *("port 0", f"tls-port {port}", "tls-replication yes"),
        f"sentinel monitor main 127.0.0.1 {store_port} 1",
    )
    await plays_on(f"rediss+sentinel://127.0.0.1:{port}/main?ssl_ca_certs={certificate.cert}")


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ([], None),
        (["--maxmemory-policy", "allkeys-lru"], "allkeys-lru"),
        (["--appendonly", "no"], "appendonly no"),
        (["--appendfsync", "everysec"], "everysec"),
        ([*NO_CONFIG], "appendfsync always"),
        ([*NO_CONFIG, "--appendonly", "no"], "appendonly no"),
    ],
)
def test_a_redis_that_evicts_or_does_not_persist_gets_a_warning(
    start_redis, launch, options, warning
):
    server = launch(redis_url=start_redis(*options).url)
    warnings = [line for line in server.log().splitlines() if json.loads(line)["level"] != "info"]
    assert [warning in line for line in warnings] == ([True] if warning else [])


def test_an_evicting_redis_is_named_though_it_has_no_config(start_redis, launch):
    evicting = start_redis(*NO_CONFIG, "--maxmemory-policy", "volatile-lru")
    assert "maxmemory-policy volatile-lru" in launch(redis_url=evicting.url).log()


def test_a_redis_in_cluster_mode_is_refused(start_redis):
    cluster = start_redis("--cluster-enabled", "yes", "--cluster-port", free_port())
    said = refusal(run_server("--port", 0, "--redis-url", cluster.url))
    assert "is in cluster mode" in said


def test_a_sentinel_taken_for_a_redis_is_refused(redis, start_sentinel):
    start_sentinel(
        f"port {(port := free_port())}", f"sentinel monitor main 127.0.0.1 {redis.port} 1"
    )
    said = refusal(run_server("--port", 0, "--redis-url", f"redis://127.0.0.1:{port}"))
    assert "is in sentinel mode" in said
