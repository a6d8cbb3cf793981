"""A real `samedeal-server`, as a child process on a loopback port."""

import re
import signal
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

from .forked import SERVER, Forked
from .waiting import until

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

# Quick to start and to race on. A test that needs the real default passes None for it.
QUICK = {"countdown": 0.05, "no_rate_limits": True, "deal_supply": 2}


class ServerProcess:
    """Keywords are the server's flags: `ServerProcess(folder, redis_url=url, countdown=1)`."""

    main = SERVER

    def __init__(self, folder: Path, **flags):
        folder.mkdir(parents=True, exist_ok=True)
        self.flags = QUICK | flags
        self.port = self.flags.pop("port", 0)
        self.process = None
        self._out, self._log = folder / "server.out", folder / "server.log"

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def http(self):
        return f"http://{self.address}"

    @property
    def ws(self):
        return f"ws://{self.address}/ws"

    def start(self):
        """Start it and wait until it is ready. A restart keeps the port."""
        command = ["--port", str(self.port)]
        for name, value in self.flags.items():
            if value is not None and value is not False:
                command += ["--" + name.replace("_", "-"), *([] if value is True else [str(value)])]
        self._out.write_text("")
        self.process = self._launch(command)
        self.port = int(until(self._ready, "the server to start", 60)[1])
        return self

    def _launch(self, arguments):
        return Forked(self.main, arguments, self._out, self._log)

    def _ready(self):
        assert self.process.poll() is None, self.log()
        return re.search(r"ready at http://\S+:(\d+)\s", self.output())

    def output(self):
        return self._out.read_text()

    def log(self):
        return self._log.read_text()

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Ask it to drain, and return its exit code."""
        if self.process is None:
            return None
        self.signal(signal.SIGCONT)
        self.process.terminate()
        try:
            return self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def get(self, path):
        """The status and the body."""
        try:
            with _direct.open(self.http + path, timeout=20) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def metric(self, name):
        """The sum of a metric's samples over its labels."""
        found = re.findall(rf"^{name}(?:{{.*}})? (\S+)$", self.get("/metrics")[1], re.MULTILINE)
        return sum(map(float, found))

    def assert_no_failure_logged(self):
        log = self.log()
        assert "Traceback" not in log and '"level": "error"' not in log, log
