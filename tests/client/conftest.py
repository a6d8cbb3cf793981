import os
import subprocess
import sys

import pytest

from samedeal_client import connect
from samedeal_client.terminal import deadlines
from tests.client.printed import TERMINAL, QuickCommands
from tests.client.relay import Relay


@pytest.fixture(autouse=True)
def config_dir(tmp_path, monkeypatch):
    """No test touches the tokens of whoever runs it, or talks to their server."""
    monkeypatch.setenv("SAMEDEAL_CONFIG_DIR", str(tmp_path / "config"))
    for name in ("SERVER", "INVITE", "BOT_TOKEN"):
        monkeypatch.delenv(f"SAMEDEAL_{name}", raising=False)
    return tmp_path / "config"


@pytest.fixture(autouse=True)
def patient_terminal(monkeypatch):
    """A loaded machine's pauses aren't taken for a dead line, at which keys would be ignored."""
    monkeypatch.setattr(deadlines, "SILENCE_S", 60)


@pytest.fixture
async def relay():
    """`await relay(server)` is a proxy to it."""
    relays = []

    async def start(server):
        relays.append(await Relay(server).start())
        return relays[-1]

    yield start
    for each in relays:
        await each.close()


@pytest.fixture
async def player(relay):
    """`await player(server_or_relay, ..., name=…)` is an open client."""
    clients = []

    async def open_client(*servers, **options):
        clients.append(await connect([server.address for server in servers], **options))
        return clients[-1]

    yield open_client
    for client in clients:
        await client.close()


@pytest.fixture
def samedeal(tmp_path):
    return QuickCommands(tmp_path)


@pytest.fixture
def start(tmp_path):
    """`start(*arguments, **variables)` starts the command as a user does."""
    started = []

    def start_command(*arguments, **env):
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", "samedeal_client", *map(str, arguments)],
                cwd=tmp_path,
                env=os.environ | TERMINAL | env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
            )
        )
        return started[-1]

    yield start_command
    for process in started:
        with process:
            process.terminate()
