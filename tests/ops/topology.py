"""What docker-compose.yml describes, as plain processes on loopback."""

import http.client
import json
import shutil
import socket
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

from tests.ops.processes import ROOT, missing, run, tool
from tests.rig.forked import environment
from tests.rig.redis_process import free_port
from tests.rig.server_process import ServerProcess
from tests.rig.waiting import until


def compose_config(*overrides, **variables):
    """The Compose file as Compose itself reads it. This needs no Docker engine."""
    files = [word for name in ("docker-compose.yml", *overrides) for word in ("-f", ROOT / name)]
    for program, *words in ["docker", "compose"], ["docker-compose"]:
        if shutil.which(program) and run(program, *words, "version").returncode == 0:
            done = run(program, *words, *files, "config", "--format", "json", **variables)
            assert (done.returncode, done.stderr) == (0, "")
            return json.loads(done.stdout)
    return missing("Docker Compose")


class Proxy:
    """HAProxy on deploy/haproxy.cfg. It has a server's `http`, `ws` and `get`."""

    address, http, ws, get = (
        ServerProcess.address,
        ServerProcess.http,
        ServerProcess.ws,
        ServerProcess.get,
    )

    def __init__(self, folder, service, nodes, **tls):
        self.port = free_port()
        self._log = folder / "haproxy.log"
        variables = tls | {
            "HTTP_BIND": self.address,
            "LOCAL_PORT": str(free_port()),
            **{f"NODE{number}": node.address for number, node in enumerate(nodes, 1)},
        }
        assert variables.keys() == service["environment"].keys()
        [config] = service["volumes"]
        health_url = service["healthcheck"]["test"][-1]
        self._health = urlsplit(
            health_url.replace(service["environment"]["LOCAL_PORT"], variables["LOCAL_PORT"])
        )
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                # -n spares it from sizing itself for every file that this machine allows.
                [tool("haproxy"), "-db", "-n", "400", "-f", config["source"]],
                env=environment(**variables),
                stdout=log,
                stderr=log,
            )

    def wait_until_listening(self):
        def listening():
            assert self._process.poll() is None, self.log()
            with socket.socket() as sock:
                return sock.connect_ex(("127.0.0.1", self.port)) == 0

        until(listening, "the proxy to start")

    def serving(self):
        """What Compose's health check of the proxy would find."""
        with closing(http.client.HTTPConnection(self._health.netloc, timeout=30)) as connection:
            connection.request("GET", self._health.path)
            return connection.getresponse().status == 200

    def log(self):
        return self._log.read_text()

    def stop(self):
        self._process.kill()
        self._process.wait()
