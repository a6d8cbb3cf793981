"""Running commands and outside tools, and watching the processes that a test started."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.rig.forked import environment
from tests.rig.server_process import ServerProcess
from tests.rig.waiting import until

ROOT = Path(__file__).parents[2]
SERVER = [sys.executable, "-m", "samedeal_server"]


class ServerCommand(ServerProcess):
    """A server that is started as a user starts it."""

    variables = ()

    def _launch(self, arguments):
        with self._out.open("a") as out, self._log.open("a") as log:
            command = [*SERVER, *arguments]
            return subprocess.Popen(
                command, stdout=out, stderr=log, env=environment(**dict(self.variables))
            )


def run(*command, stdin=subprocess.DEVNULL, **variables):
    return subprocess.run(
        list(map(str, command)),
        stdin=stdin,
        capture_output=True,
        text=True,
        env=environment(**variables),
        timeout=90,
    )


def refusal(done, status=1):
    """The one line that a command which failed must have printed."""
    assert (done.returncode, done.stdout) == (status, ""), done
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def missing(what):
    if os.environ.get("SAMEDEAL_REQUIRE_TOOLS"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}, which isn't installed")


def tool(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or missing(name)


def is_alive(process):
    """A zombie isn't: in a container, nothing may ever reap an orphan."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def until_gone(processes):
    until(lambda: not any(map(is_alive, processes)), "processes to end")


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def workers(server):
    found = []
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.NoSuchProcess):
            if "samedeal_server.app.worker" in child.cmdline():
                found.append(child)
    return found


def embedded_process(server):
    return psutil.Process(int((server.flags["data_dir"] / "redis.lock").read_text()))


def holds(process, client):
    """Whether the process has the other end of the client's socket."""
    ours = client.socket.local_address[:2]
    return any(tuple(each.raddr) == ours for each in process.net_connections("tcp"))
