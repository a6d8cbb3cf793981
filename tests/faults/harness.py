"""One run of the harness: a crowd races through the faults, and the evidence is kept."""

import asyncio
import io
import logging
import time
from collections import Counter
from dataclasses import dataclass

import samedeal_client as sd
from tests.archive.moving import LINGER_S

from .checker import check, leaks
from .cluster import Cluster
from .ledger import Ledger
from .mischief import ONE_REDIS, SENTINEL, Mischief
from .players import Crowd
from .snapshot import Snapshot

_ROOM_GRACE_S = 35 * 60
_EVENT_GRACE_S = 86_400
_TIDY_WITHIN_S = 90


@dataclass
class Evidence:
    ledger: Ledger
    store: Snapshot
    logs: dict
    faults: Counter
    seconds: float

    def findings(self):
        return check(self.ledger, self.store, self.logs)


async def run(folder, *, seed, races, faults, players, sentinel=False, kinds=None, watch=None):
    """Go on until there have been so many races and faults, points in an event, and an account.

    `watch` is called every second with those two counts.
    """
    cluster, ledger, began = Cluster(folder, sentinel), Ledger(), time.monotonic()
    crowd = Crowd(cluster, ledger, seed)
    mischief = Mischief(cluster, kinds or (SENTINEL if sentinel else ONE_REDIS), seed)

    def enough():
        played = len(ledger.ends) >= races and ledger.counts["event points"] and ledger.accounts
        return ledger.failures or (played and mischief.done.total() >= faults)

    async def report():
        while watch and not crowd.going_home:
            watch(len(ledger.ends), mischief.done.total())
            await asyncio.sleep(1)

    clients_log = logging.StreamHandler(io.StringIO())
    logging.getLogger().addHandler(clients_log)
    try:
        await cluster.start()
        async with asyncio.TaskGroup() as group:
            group.create_task(report())
            for number in range(players):
                group.create_task(crowd.keep_seat(number))
            try:
                await mischief.run(enough if faults else lambda: True)
                while not enough():
                    await asyncio.sleep(0.1)
            finally:
                crowd.going_home = True
        store = await asyncio.to_thread(_when_tidy, cluster)
        async with sd.connect([node.address for node in cluster.nodes], anonymous=True) as reader:
            ledger.events = {id: await reader.event(id) for id in store.under("event")}
    finally:
        logging.getLogger().removeHandler(clients_log)
        await cluster.close()
    logs = {f"node{n}": node.server.log() for n, node in enumerate(cluster.nodes, 1)}
    logs["clients"] = clients_log.stream.getvalue()
    return Evidence(ledger, store, logs, mischief.done, time.monotonic() - began)


def _when_tidy(cluster):
    """The store, once leases, rooms, events and archiving have had the time that they may take."""
    redis, deadline = cluster.redis, time.monotonic() + _TIDY_WITHIN_S
    while True:
        store = Snapshot.take(redis.db, cluster.archive.url())
        if not any(leaks(store)) or time.monotonic() > deadline:
            return store
        if "sd:due:service" in store.values and "sd:unfinished" not in store.values:
            redis.advance(_ROOM_GRACE_S)
        elif any(event["state"] != "finished" for event in store.under("event").values()):
            redis.advance(_EVENT_GRACE_S)
        elif "sd:unfinished" not in store.values:
            redis.advance(LINGER_S)
        time.sleep(0.5)
