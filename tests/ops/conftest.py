from types import SimpleNamespace

import pytest

from samedeal_server.storage.embedded.binary import find_redis
from tests.ops.processes import ServerCommand, run, tool
from tests.rig.redis_process import RedisProcess
from tests.rig.server_process import ServerProcess


@pytest.fixture(scope="session", autouse=True)
def redis_is_at_hand():
    """Fetched now if need be, so that no test sees the line that says so."""
    find_redis()


@pytest.fixture
def launch(tmp_path, request):
    """`launch(**flags)` starts a server, on an embedded Redis by default. It may log errors."""
    kind = ServerProcess if request.node.get_closest_marker("forked_servers") else ServerCommand
    servers = []

    def start(**flags):
        store = {} if "redis_url" in flags else {"data_dir": tmp_path / "data"}
        servers.append(kind(tmp_path / f"server{len(servers)}", **store | flags))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()
    for server in servers:
        assert "Traceback" not in server.log(), server.log()


@pytest.fixture
def start_redis(tmp_path):
    """`start_redis(*options)` is a Redis set up otherwise than the usual one."""
    started = []

    def start(*options):
        started.append(RedisProcess(tmp_path / f"store{len(started)}", *map(str, options)))
        return started[-1].start()

    yield start
    for process in started:
        process.kill()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """Self-signed, for the loopback address. `pem` holds it and its key together."""
    folder = tmp_path_factory.mktemp("tls")
    files = SimpleNamespace(cert=folder / "cert", key=folder / "key", pem=folder / "tls.pem")
    made = run(
        *(tool("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"),
        *("-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"),
        *("-out", files.cert, "-keyout", files.key),
    )
    assert made.returncode == 0, made.stderr
    files.pem.write_text(files.cert.read_text() + files.key.read_text())
    return files
