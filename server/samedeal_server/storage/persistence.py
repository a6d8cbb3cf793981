"""Whether a Redis is set up to keep what it is given."""

import asyncio
from typing import Any

from .endpoint import Endpoint
from .link import FAULTS, TIMEOUT_S, info_field


async def risks_of_loss(endpoint: Endpoint) -> list[str]:
    """How this Redis is set up to lose data, as far as it will say."""
    # Hosted Redis often has no CONFIG, so all that INFO tells is taken from there.
    info = await _ask(endpoint, "INFO", "memory", "persistence") or b""
    config = await _ask(endpoint, "CONFIG", "GET", "appendfsync")
    found = []
    if (policy := info_field(info, b"maxmemory_policy:")) not in ("", "noeviction"):
        found.append(f"Redis may evict keys (maxmemory-policy {policy}): set noeviction.")
    if info_field(info, b"aof_enabled:") == "0":
        found.append("Redis doesn't persist each write (appendonly no): a crash loses moves.")
    elif not config:
        found.append("Redis won't show its configuration: see that it has appendfsync always.")
    elif (fsync := config[1].decode()) != "always":
        found.append(f"Redis persists late (appendfsync {fsync}): a crash can lose moves.")
    return found


async def _ask(endpoint: Endpoint, *command: str) -> Any:
    """The reply, or None if there is none."""
    try:
        async with asyncio.timeout(TIMEOUT_S):
            connection = await endpoint.connect()
            try:
                await connection.send_command(*command)
                return await connection.read_response()
            finally:
                await connection.disconnect(nowait=True)
    except FAULTS:
        return None
