"""Fixtures for a real Redis, real servers and plain clients. See tests/rig/."""

import gc
import itertools
import os

import pytest

from tests.rig import postgres_process
from tests.rig.forked import run_admin
from tests.rig.redis_process import RedisProcess
from tests.rig.server_process import ServerProcess
from tests.rig.wire import Wire


def pytest_configure(config):
    config.addinivalue_line("markers", "lowest_versions: also run by `make test-lowest`")
    config.addinivalue_line("markers", "forked_servers: `launch` needn't start them as a user does")
    # Where bytecode isn't written, as in many containers, each server would compile its source.
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(config.rootpath / ".tools" / "bytecode"))


def pytest_collection_finish():
    # Otherwise every full garbage collection walks all the modules and tests again.
    gc.freeze()


@pytest.fixture
def redis(tmp_path):
    """An empty Redis of this test's own."""
    process = RedisProcess(tmp_path / "redis")
    try:
        yield process.start()
    finally:
        process.kill()


@pytest.fixture(scope="session")
def postgres():
    """One PostgreSQL for all tests. Each takes a `new_database()`, and leaves it running."""
    if postgres_process.programs() is None:
        give_up = pytest.fail if os.environ.get("SAMEDEAL_REQUIRE_TOOLS") else pytest.skip
        give_up("needs PostgreSQL, which isn't installed")
    process = postgres_process.PostgresProcess()
    try:
        yield process.start()
    finally:
        process.remove()


@pytest.fixture
def admin(redis):
    """`admin(*words)` runs `samedeal-admin` on this test's Redis, and returns what it printed."""

    def run(*words, fails=False, redis_url=True):
        done = run_admin(*words, *(["--redis-url", redis.url] if redis_url else []))
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stderr if fails else done.stdout

    return run


@pytest.fixture
def start_server(tmp_path, redis):
    """`start_server(**flags)` starts one more node on this test's Redis."""
    servers, numbers = [], itertools.count(1)

    def start(**flags):
        folder = tmp_path / f"node{next(numbers)}"
        servers.append(ServerProcess(folder, **{"redis_url": redis.url} | flags))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()
    for server in servers:
        server.assert_no_failure_logged()


@pytest.fixture
def server(start_server):
    """A node on an empty store."""
    return start_server()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """One node for all the tests that leave the queue, the clock and the boards alone."""
    folder = tmp_path_factory.mktemp("shared")
    store = RedisProcess(folder / "redis")
    node = ServerProcess(folder, redis_url=store.url, deal_supply=4)
    try:
        store.start()
        yield node.start()
        assert node.process.poll() is None, "the shared server was ended by a test"
    finally:
        node.stop()
        store.kill()
    node.assert_no_failure_logged()


@pytest.fixture
async def wire():
    """`await wire(server)` opens a connection that hasn't said hello."""
    wires = []

    async def open_wire(server, **options):
        wires.append(await Wire.open(server.ws, **options))
        return wires[-1]

    yield open_wire
    for each in wires:
        await each.finish()


@pytest.fixture
def join(wire):
    """`await join(server, name=…, token=…, bot=…)` is a connection that has been welcomed."""

    async def join_server(server, **hello):
        return await (await wire(server)).hello(**hello)

    return join_server
