"""The servers under load: starting them on loopback, and reading their CPU and memory."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path

import psutil
from redis import Redis

from bench.report import BenchError, note
from samedeal_server.storage.embedded.server import embedded_redis

ROOT = Path(__file__).resolve().parent.parent
# Not the system's temporary directory: where that is in memory, fsync costs nothing.
SCRATCH = ROOT / ".tools" / "bench"
COLYSEUS = ROOT / "bench" / "colyseus"
NODE_JS = 22
START_S = 60
SUPPLY_S = 600


class Server:
    """A process that takes its port as its last argument, and prints a line when it is ready."""

    def __init__(self, *command: str) -> None:
        self._command = command
        self.port: int
        self.process: psutil.Popen

    async def start(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("SAMEDEAL_")}
        self.process = psutil.Popen(
            [*self._command, str(self.port)], cwd=ROOT, env=environment, stdout=subprocess.PIPE
        )
        if not await asyncio.wait_for(asyncio.to_thread(self.process.stdout.readline), START_S):
            raise BenchError(f"`{' '.join(self._command)}` didn't start.")

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in [self.process, *self.process.children(recursive=True)]:
                process.kill()
        self.process.wait()
        self.process.stdout.close()

    def cpu(self) -> dict[str, float]:
        """Seconds of CPU so far, by process."""
        return {"server": _cpu(self.process), "redis": 0, "solver": 0}

    def memory(self) -> int:
        return int(self.process.memory_info().rss)


class Node(Server):
    """A Samedeal node and its Redis."""

    def __init__(
        self, redis_url: str, deal_supply: int, limited: bool = False, archive: Path | None = None
    ) -> None:
        limits = ("--trusted-proxies", "127.0.0.1") if limited else ("--no-rate-limits",)
        super().__init__(
            *(sys.executable, "-m", "samedeal_server", "--redis-url", redis_url),
            *("--countdown", "0", *limits, "--deal-supply", str(deal_supply)),
            *(("--archive-url", f"sqlite:///{archive}") if archive else ()),
            *("--log-level", "warning", "--port"),
        )
        self.redis_url = redis_url
        self.redis = Redis.from_url(redis_url, decode_responses=True, socket_timeout=120)
        self._redis_process = psutil.Process(self.redis.info("server")["process_id"])
        if self.redis.config_get("appendfsync") != {"appendfsync": "always"}:
            raise BenchError("The embedded Redis isn't running with appendfsync always.")

    def cpu(self) -> dict[str, float]:
        return {
            "server": _cpu(self.process),
            "redis": _cpu(self._redis_process) + _children_cpu(self._redis_process),
            "solver": _children_cpu(self.process),
        }

    async def supplied(self) -> None:
        """Wait until the node has all the deals it wants, and its solver is at rest."""
        async with asyncio.timeout(SUPPLY_S):
            while await asyncio.to_thread(self._short_of_deals):
                await asyncio.sleep(0.2)

    def _short_of_deals(self) -> bool:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.port}/metrics", timeout=START_S) as reply:
            page = reply.read().decode()
        ready, wanted = (
            dict(re.findall(rf"^samedeal_{name}(\S*) (\S+)", page, re.MULTILINE))
            for name in ("deal_supply", "deals_wanted")
        )
        return any(float(ready[game]) < float(count) for game, count in wanted.items())


@asynccontextmanager
async def running(server: Server) -> AsyncIterator[Server]:
    try:
        await server.start()
        yield server
    finally:
        server.kill()


@asynccontextmanager
async def samedeal(
    deal_supply: int = 1, *, wait: bool = True, archive: Path | None = None
) -> AsyncIterator[Node]:
    """A node on an empty Redis. Unless told not to `wait`, its solver has come to rest."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as directory:
        async with embedded_redis(Path(directory)) as url:
            node = Node(url, deal_supply, archive=archive)
            with node.redis:
                async with running(node):
                    if wait:
                        await node.supplied()
                    yield node


def echo() -> Server:
    return Server(sys.executable, "-m", "bench.echo")


def colyseus() -> Server:
    return Server(str(node_js()), str(COLYSEUS / "server.js"))


@cache
def node_js() -> Path | None:
    """A Node.js that runs Colyseus, with Colyseus installed: the one on PATH, or conda-forge's."""
    found = shutil.which("node")
    prefix = SCRATCH / "nodejs"
    try:
        if found and int(subprocess.check_output([found, "-v"])[1:].split(b".")[0]) >= NODE_JS:
            program = Path(found)
        elif not (program := prefix / "bin" / "node").exists():
            note(f"Fetching Node.js {NODE_JS} from conda-forge into {prefix}")
            SCRATCH.mkdir(parents=True, exist_ok=True)
            fetch = [sys.executable, "-m", "samedeal_server.storage.embedded.fetch"]
            subprocess.run([*fetch, prefix, f"nodejs {NODE_JS}.*"], check=True, stdout=sys.stderr)
        if not (COLYSEUS / "node_modules").exists():
            path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
            install = ["npm", "ci", "--no-audit", "--no-fund"]
            environment = os.environ | {"PATH": path}
            subprocess.run(install, cwd=COLYSEUS, env=environment, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        note(f"Leaving out Colyseus, which needs Node.js {NODE_JS} and npm: {error}")
        return None
    return program


def _cpu(process: psutil.Process) -> float:
    times = process.cpu_times()
    return float(times.user + times.system)


def _children_cpu(process: psutil.Process) -> float:
    times = process.cpu_times()
    total = float(times.children_user + times.children_system)
    for child in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += _cpu(child)
    return total
