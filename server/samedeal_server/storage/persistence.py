"""Whether a Redis is set up to keep what it is given."""

import asyncio

from .endpoint import Endpoint
from .link import FAULTS, TIMEOUT_S


async def risks_of_loss(endpoint: Endpoint) -> list[str]:
    """How this Redis is set up to lose data, as far as it will say."""
    try:
        async with asyncio.timeout(TIMEOUT_S):
            connection = await endpoint.connect()
            try:
                names = "maxmemory-policy", "appendonly", "appendfsync"
                await connection.send_command("CONFIG", "GET", *names)
                flat = [text.decode() for text in await connection.read_response()]
            finally:
                await connection.disconnect(nowait=True)
    except FAULTS:
        return ["Redis won't show its configuration: see that it persists and never evicts."]
    config = dict(zip(flat[0::2], flat[1::2], strict=True))
    found = []
    if (policy := config.get("maxmemory-policy")) != "noeviction":
        found.append(f"Redis may evict keys (maxmemory-policy {policy}): set noeviction.")
    if config.get("appendonly") != "yes":
        found.append("Redis doesn't persist each write (appendonly no): a crash loses moves.")
    elif (fsync := config.get("appendfsync")) != "always":
        found.append(f"Redis persists late (appendfsync {fsync}): a crash can lose moves.")
    return found
