"""A thread that renews the node's lease while the event loop is too busy to.

A node that is working through a backlog is serving, however late. If its silence were taken for an
outage, one heavy moment would unrate everyone's races and move their clocks.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from .endpoint import Endpoint
from .link import FAULTS
from .store import Store

_LOOK_EVERY_S = 0.25
# The lease is overdue after the first. After the second, the loop has hung and serves nobody.
_OVERDUE_S, _HUNG_S = 0.5, 30.0
# A loop that answers sooner than this isn't busy: it can't reach Redis, which is an outage.
_BUSY_S = 0.05
_PATIENCE_S = 1.0


async def stand_in_when_busy(store: Store, renewed_at: Callable[[], float]) -> None:
    """`renewed_at` gives the `time.monotonic()` at which the loop last renewed the lease."""
    loop, stop = asyncio.get_running_loop(), threading.Event()

    def loop_is_busy() -> bool:
        answered = threading.Event()
        loop.call_soon_threadsafe(answered.set)
        return not answered.wait(_BUSY_S)

    def watch() -> None:
        while not stop.wait(_LOOK_EVERY_S):
            is_overdue = _OVERDUE_S < time.monotonic() - renewed_at() < _HUNG_S
            if is_overdue and store.batcher.up and loop_is_busy():
                with suppress(*FAULTS):
                    asyncio.run(_extend_lease(store))

    threading.Thread(target=watch, name="stand-in", daemon=True).start()
    try:
        await asyncio.Future()
    finally:
        stop.set()


async def _extend_lease(store: Store) -> None:
    # The node's own endpoint and connections belong to the other loop.
    endpoint = Endpoint(store.url)
    try:
        async with asyncio.timeout(_PATIENCE_S):
            connection = await endpoint.connect()
            try:
                command = store.link.command("storage.nodes.extend_lease", b"{}")
                await connection.send_command(*command)
                await connection.read_response()
            finally:
                await connection.disconnect(nowait=True)
    finally:
        await endpoint.close()
