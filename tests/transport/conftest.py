"""A server with an echo behind it, on both event loops that a node may run on."""

import asyncio
import logging
import resource
import socket

import pytest
from structlog.testing import capture_logs

from samedeal_server.api.http.app import create_app
from samedeal_server.transport import server
from tests.transport.echo import Served


def pytest_asyncio_loop_factories(config, item):
    try:
        import uvloop
    except ImportError:
        return {"asyncio": asyncio.SelectorEventLoop}
    return {"asyncio": asyncio.SelectorEventLoop, "uvloop": uvloop.new_event_loop}


@pytest.fixture(autouse=True, scope="session")
def enough_files():
    """Both ends of 1,000 connections are more than a shell's usual limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < 4096:
        resource.setrlimit(resource.RLIMIT_NOFILE, (4096, hard))


@pytest.fixture
def fast_clock(monkeypatch):
    """The server's seconds pass fifty times as fast."""
    monkeypatch.setattr(server, "TICK_S", 0.02)


@pytest.fixture
def logs():
    with capture_logs() as entries:
        yield entries


@pytest.fixture
async def serve(logs, caplog):
    """Starts servers. A test that leaves an error in any log fails."""
    started = []

    async def start(web=None, metrics=lambda: b"samedeal_connections 0\n", routers=(), **flags):
        sock = socket.create_server(("127.0.0.1", 0))
        served = Served(sock.getsockname()[1])
        app = create_app(lambda: served.problems, metrics, routers, web)
        served.server = server.Server(app, served.connect, **{"max_connections": 20_000} | flags)
        await served.server.start(sock)
        started.append(served)
        return served

    yield start
    for served in started:
        served.hang_up()
        await served.server.drain()
        assert all(len(echo.codes) == 1 for echo in served.echoes)
    assert [entry for entry in logs if entry["log_level"] == "error"] == []
    records = caplog.get_records("call") + caplog.records
    assert [record for record in records if record.levelno >= logging.WARNING] == []
