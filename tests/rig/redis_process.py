"""A real Redis on a loopback port, which a test can kill, restart and set the time of."""

import socket
import subprocess
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from samedeal_server.storage.embedded.binary import find_redis

from .waiting import until

# Leases move with the clock, and are left short so that each node soon renews its own.
_ADVANCE = """
local ms, served = tonumber(ARGV[1]), ARGV[2] == '1'
redis.call('HINCRBY', 'sd:clock', 'skew', ARGV[1])
if not served then return {} end
if redis.call('HEXISTS', 'sd:clock', 'beat') == 1 then
  redis.call('HINCRBY', 'sd:clock', 'beat', ARGV[1])
end
for _, node in ipairs(redis.call('ZRANGE', 'sd:nodes', 0, -1)) do
  redis.call('ZINCRBY', 'sd:nodes', ms - 500, node)
end
return redis.call('ZRANGE', 'sd:nodes', 0, -1, 'WITHSCORES')
"""


def free_port():
    with socket.socket() as sock:
        sock.bind(("127.0.0.1", 0))
        return sock.getsockname()[1]


class RedisProcess:
    def __init__(self, folder: Path, *options: str, port: int | None = None):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.options = options
        self.port = port or free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.db = redis.Redis(
            "127.0.0.1", self.port, decode_responses=True, retry=Retry(NoBackoff(), 1)
        )
        self.process = None

    def start(self):
        self.process = subprocess.Popen(
            [
                *(find_redis(), "--bind", "127.0.0.1", "--port", str(self.port)),
                *("--dir", self.folder, "--logfile", "redis.log", "--save", ""),
                *("--appendonly", "yes", "--appendfsync", "always", *self.options),
            ]
        )
        until(self._answers, "Redis to start")
        return self

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "redis.log").read_text()
        try:
            return self.db.ping()
        except redis.AuthenticationError:
            return True
        except redis.RedisError:
            return False

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        self.db.close()

    def now(self):
        """The store's clock."""
        seconds, micros = self.db.time()
        return seconds * 1000 + micros // 1000 + int(self.db.hget("sd:clock", "skew") or 0)

    def advance(self, seconds):
        """Let time pass as if the nodes had served all through it, and wait for them to notice."""
        flat = self.db.eval(_ADVANCE, 0, round(seconds * 1000), 1)
        for node, lease in zip(flat[0::2], flat[1::2], strict=True):
            until(lambda n=node, was=float(lease): self.db.zscore("sd:nodes", n) != was, "a beat")

    def advance_to(self, unix_ms):
        """Set the store's clock. Going back is safe only before any server has started."""
        self.advance((unix_ms - self.now()) / 1000)

    def outage(self, seconds):
        """Let time pass as if no node had served. It counts as an outage from 2 s up."""
        before = self.db.hget("sd:clock", "down")
        self.db.eval(_ADVANCE, 0, round(seconds * 1000), 0)
        until(lambda: self.db.hget("sd:clock", "down") != before, "the outage to be counted")
