"""Three nodes on one Redis and one archive, each with a proxy before it and another to Redis."""

import asyncio

from tests.rig.postgres_process import PostgresProcess
from tests.rig.redis_process import RedisProcess
from tests.rig.server_process import ServerProcess

from .proxy import Proxy
from .sentinel import ReplicatedRedis

NODES = 3
_MOST_STARTS = 60


class Node:
    def __init__(self, folder, redis_port):
        self.server = ServerProcess(folder, deal_supply=8, countdown=0.2)
        self.front = Proxy(lambda: self.server.port)
        self.back = Proxy(redis_port)

    @property
    def address(self):
        return f"127.0.0.1:{self.front.port}"

    async def start(self):
        """A node that finds no Redis exits, so this starts it again, as a supervisor would."""
        for _ in range(_MOST_STARTS):
            try:
                return await asyncio.to_thread(self.server.start)
            except AssertionError:
                if "Can't use Redis" not in self.server.log().splitlines()[-1]:
                    raise
                await asyncio.sleep(1)
        raise AssertionError(self.server.log())

    async def end(self, drain=False):
        # The port is anyone's once the node has gone, so the proxy must stop using it.
        self.server.port = 0
        return await asyncio.to_thread(self.server.stop if drain else self.server.kill)


class Cluster:
    """With `sentinel`, the nodes go wherever Sentinel sends them, and so past their proxies."""

    def __init__(self, folder, sentinel=False):
        self.replicated = ReplicatedRedis(folder) if sentinel else None
        self._single = None if sentinel else RedisProcess(folder / "redis")
        self.archive = PostgresProcess()
        self.nodes = [Node(folder / f"node{n + 1}", self._redis_port) for n in range(NODES)]

    @property
    def redis(self):
        return self._single or self.replicated.primary

    def _redis_port(self):
        return self.redis.port if self.redis.process.returncode is None else None

    async def start(self):
        await asyncio.to_thread((self.replicated or self.redis).start)
        await asyncio.to_thread(self.archive.start)
        for node in self.nodes:
            node.server.flags["archive_url"] = self.archive.url()
            await node.front.start()
            await node.back.start()
            direct = self.replicated and self.replicated.url
            node.server.flags["redis_url"] = direct or f"redis://127.0.0.1:{node.back.port}"
        await asyncio.gather(*(node.start() for node in self.nodes))

    async def close(self):
        for node in self.nodes:
            if node.server.process:
                await node.end()
            for proxy in node.front, node.back:
                if proxy.port:
                    await proxy.close()
        (self.replicated or self.redis).kill()
        self.archive.remove()
