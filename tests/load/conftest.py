"""One node for the tests of a crowd, and one with its limits on."""

import itertools

import pytest

from tests.load.probed_server import ProbedServer
from tests.rig.redis_process import RedisProcess

_numbers = itertools.count(1)


def running(folder, **flags):
    redis = RedisProcess(folder / "redis")
    node = ProbedServer(folder, redis_url=redis.url, **flags)
    node.redis = redis
    try:
        redis.start()
        yield node.start()
    finally:
        node.stop()
        redis.kill()
    node.assert_no_failure_logged()


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    yield from running(tmp_path_factory.mktemp("node"))


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    yield from running(folder, no_rate_limits=False, trusted_proxies="127.0.0.1")


@pytest.fixture
def new_address(limited, wire):
    """`new_address()` is a function that joins from an address that nobody has used."""

    def choose():
        headers = {"X-Forwarded-For": f"192.0.2.{next(_numbers)}"}

        async def join(**hello):
            return await (await wire(limited, additional_headers=headers)).hello(**hello)

        return join

    return choose
