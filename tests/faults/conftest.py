import asyncio

import pytest

import samedeal_client as sd

from .proxy import Proxy


@pytest.fixture
async def proxy():
    """`await proxy(process)` is a proxy in front of a node or a Redis."""
    proxies = []

    async def open_proxy(process):
        proxies.append(await Proxy(lambda: process.port).start())
        return proxies[-1]

    yield open_proxy
    for each in proxies:
        await each.close()


@pytest.fixture
async def proxied(redis, start_server, proxy):
    """A node, and the proxy between it and Redis, which runs on the test's event loop."""
    link = await proxy(redis)
    return await asyncio.to_thread(start_server, redis_url=f"redis://127.0.0.1:{link.port}"), link


@pytest.fixture
def nodes(start_server):
    return start_server(), start_server()


@pytest.fixture
async def client():
    """`await client(node, …)` is a library client that tries these nodes or proxies in turn."""
    clients = []

    async def open_client(*nodes, **options):
        clients.append(await sd.connect([f"127.0.0.1:{node.port}" for node in nodes], **options))
        return clients[-1]

    yield open_client
    for each in clients:
        await each.close()
