"""Opening the store in this release's format, upgrading it first if it has the one before.

The upgrade marks the store, passes every key to the features' `upgrade_KIND` hooks, and then sets
the new format. The hooks are safe to repeat, so after a kill the next start simply does it again.
"""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from samedeal_server.errors import StartupError

from .cursors import Call, steps

FORMAT = 2
_FORMATS = {"former": "1", "upgrading": "upgrading to 2", "current": str(FORMAT)}
# A little longer than a lease, so that only a node that still renews its own is in the way.
_LEASE_WAIT_S = 6
_LOOK_AGAIN_S = 0.25

log = structlog.get_logger()


async def open_store(call: Call, flush_scripts: Callable[[], Awaitable[None]]) -> None:
    found = (await call("storage.format.open", _FORMATS))["format"]
    if found == _FORMATS["current"]:
        return
    if found not in _FORMATS.values():
        raise StartupError(
            f"The store has format {found}, and this server reads format {FORMAT}: "
            "upgrade Samedeal."
        )
    await _begin(call)
    log.info("store_upgrading", format=FORMAT)
    # A 1.0.0 node that is paused, or still starting, has no lease. This makes it see the mark.
    await flush_scripts()
    async for _ in steps(call, "storage.format.upgrade_keys", _FORMATS):
        pass
    log.info("store_upgraded", format=FORMAT)


async def _begin(call: Call) -> None:
    for _ in range(round(_LEASE_WAIT_S / _LOOK_AGAIN_S)):
        if (await call("storage.format.begin_upgrade", _FORMATS))["begun"]:
            return
        await asyncio.sleep(_LOOK_AGAIN_S)
    raise StartupError(
        "A Samedeal 1.0.0 node is using this store, which must be upgraded: "
        "stop every 1.0.0 node, then try again."
    )
