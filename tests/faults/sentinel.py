"""A Redis primary with a replica and three Sentinels."""

import signal
import subprocess
from contextlib import contextmanager, suppress

import redis

from samedeal_server.storage.embedded.binary import find_redis
from tests.rig.redis_process import RedisProcess, free_port
from tests.rig.waiting import until

SERVICE = "samedeal"
# A Sentinel that is starved of CPU for 2 s does nothing for the next 30.
_PATIENCE_S = 100
# Sentinels ping once a second. Any nearer to that, and they depose primaries that are well.
_DOWN_AFTER_MS = 2500
_QUICK_SYNC = "--repl-diskless-sync-delay", "0"


class Sentinel:
    def __init__(self, folder, primary_port):
        folder.mkdir(parents=True)
        self.port = free_port()
        self.db = redis.Redis("127.0.0.1", self.port, decode_responses=True)
        config = folder / "sentinel.conf"
        config.write_text(
            f'bind 127.0.0.1\nport {self.port}\ndir "{folder}"\nlogfile sentinel.log\n'
            f"sentinel monitor {SERVICE} 127.0.0.1 {primary_port} 2\n"
            f"sentinel down-after-milliseconds {SERVICE} {_DOWN_AFTER_MS}\n"
            f"sentinel failover-timeout {SERVICE} 2000\n"
        )
        self.process = subprocess.Popen([find_redis(), config, "--sentinel"])

    def primary_port(self):
        return self.db.sentinel_master(SERVICE)["port"]

    def could_fail_over(self):
        with suppress(redis.ConnectionError):
            replicas = self.db.sentinel_slaves(SERVICE)
            return len(self.db.sentinel_sentinels(SERVICE)) == 2 and any(
                each["flags"] == "slave" and each["master-link-status"] == "ok" for each in replicas
            )
        return False

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.db.close()


class ReplicatedRedis:
    def __init__(self, folder):
        self.primary = RedisProcess(folder / "redis1", *_QUICK_SYNC)
        self.replica = RedisProcess(folder / "redis2")
        self.sentinels = []
        self._folder = folder

    @property
    def url(self):
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        return f"redis+sentinel://{hosts}/{SERVICE}"

    def start(self):
        self.primary.start()
        self.start_replica()
        for number in 1, 2, 3:
            self.sentinels.append(Sentinel(self._folder / f"sentinel{number}", self.primary.port))
        self.await_readiness()
        return self

    def start_replica(self):
        self.replica.options = (*_QUICK_SYNC, "--replicaof", "127.0.0.1", str(self.primary.port))
        self.replica.start()
        self.await_replica()

    def await_replica(self):
        """Wait until the replica has all that the primary has now."""
        offset = self.primary.db.info("replication")["master_repl_offset"]

        def caught_up():
            info = self.replica.db.info("replication")
            return info["master_link_status"] == "up" and info["slave_repl_offset"] >= offset

        until(caught_up, "the replica to catch up")

    def await_readiness(self):
        for sentinel in self.sentinels:
            until(sentinel.could_fail_over, "the Sentinels to meet", _PATIENCE_S)

    @contextmanager
    def replica_behind(self):
        """What is written in this block never reaches the replica: the primary dies at its end."""
        self.await_replica()
        self.replica.process.send_signal(signal.SIGSTOP)
        self.primary.db.client_kill_filter(_type="replica")
        try:
            yield
            self.primary.kill()
        finally:
            self.replica.process.send_signal(signal.SIGCONT)

    def await_promotion(self):
        port = self.replica.port
        for sentinel in self.sentinels:
            until(lambda s=sentinel: s.primary_port() == port, "the failover", _PATIENCE_S)
        self.primary, self.replica = self.replica, self.primary

    def kill(self):
        for process in *self.sentinels, self.replica, self.primary:
            process.kill()
