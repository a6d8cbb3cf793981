"""The faults that the harness inflicts, and their seeded order."""

import asyncio
import random
import signal
from collections import Counter

AT_ONCE = 3
_LONGEST_CALM_S = 4


async def _paused(process, seconds):
    process.send_signal(signal.SIGSTOP)
    try:
        await asyncio.sleep(seconds)
    finally:
        process.send_signal(signal.SIGCONT)


async def kill_node(node, rng):
    await node.end()
    await asyncio.sleep(rng.uniform(0, 1))
    await node.start()


async def drain_node(node, _rng):
    assert await node.end(drain=True) == 0, node.server.log()
    await node.start()


async def pause_node(node, rng):
    await _paused(node.server.process, rng.uniform(0.2, 3))


async def pause_node_past_its_lease(node, rng):
    await _paused(node.server.process, rng.uniform(6, 12))


async def _cut(proxy, rng):
    # Under a delay there is more in flight to lose.
    for _ in range(rng.randint(1, 4)):
        with proxy.delayed(0.02):
            await asyncio.sleep(rng.uniform(0.05, 0.5))
            proxy.cut(reset=rng.random() < 0.5)


async def _delay(proxy, rng):
    with proxy.delayed(rng.uniform(0.05, 0.6)):
        await asyncio.sleep(rng.uniform(1, 4))


async def _stall(proxy, rng):
    with proxy.stalled():
        await asyncio.sleep(rng.uniform(3, 12))


async def cut_clients(node, rng):
    await _cut(node.front, rng)


async def delay_clients(node, rng):
    await _delay(node.front, rng)


async def stall_clients(node, rng):
    await _stall(node.front, rng)


async def cut_redis_link(node, rng):
    await _cut(node.back, rng)


async def delay_redis_link(node, rng):
    await _delay(node.back, rng)


async def stall_redis_link(node, rng):
    await _stall(node.back, rng)


async def kill_redis(cluster, rng):
    cluster.redis.kill()
    # One outage in four is long enough to leave races unrated.
    await asyncio.sleep(11 if rng.random() < 0.25 else rng.uniform(0, 3))
    await asyncio.to_thread(cluster.redis.start)


async def pause_redis(cluster, rng):
    await _paused(cluster.redis.process, rng.uniform(0.5, 6))


async def kill_archive(archive, rng):
    await asyncio.to_thread(archive.kill)
    await asyncio.sleep(rng.uniform(0, 8))
    await asyncio.to_thread(archive.start)


async def pause_archive(archive, rng):
    archive.signal(signal.SIGSTOP)
    try:
        await asyncio.sleep(rng.uniform(0.5, 8))
    finally:
        archive.signal(signal.SIGCONT)


async def fail_over(cluster, _rng):
    replicated = cluster.replicated
    replicated.primary.kill()
    for step in replicated.await_promotion, replicated.start_replica, replicated.await_readiness:
        await asyncio.to_thread(step)


_OF_NODES = (
    *(kill_node, drain_node, pause_node, pause_node_past_its_lease),
    *(cut_clients, delay_clients, stall_clients),
)
_OF_LINKS = cut_redis_link, delay_redis_link, stall_redis_link
_OF_ARCHIVE = kill_archive, pause_archive
# The promise names the kills, so they come twice in each round.
ONE_REDIS = (*_OF_NODES, *_OF_LINKS, *_OF_ARCHIVE, kill_node, kill_redis, kill_redis, pause_redis)
SENTINEL = (fail_over, kill_node, pause_node, cut_clients, delay_clients)


class Mischief:
    """Deals `kinds` in shuffled rounds. Faults overlap, though never on one target."""

    def __init__(self, cluster, kinds, seed):
        self.done = Counter()
        self._cluster = cluster
        self._kinds = kinds
        self._rng = random.Random(f"{seed}:faults")
        self._struck = {}

    async def run(self, enough):
        rng, round_ = self._rng, []
        async with asyncio.TaskGroup() as group:
            while not enough():
                round_ = round_ or rng.sample(self._kinds, len(self._kinds))
                fault, dice = round_.pop(), random.Random(rng.random())
                await asyncio.sleep(dice.uniform(0.2, _LONGEST_CALM_S))
                target = await self._free(self._targets(fault, dice))
                self.done[fault.__name__] += 1
                self._struck[target] = group.create_task(fault(target, dice), name=fault.__name__)

    def _targets(self, fault, dice):
        if fault in _OF_NODES + _OF_LINKS:
            return dice.sample(self._cluster.nodes, 3)
        return [self._cluster.archive if fault in _OF_ARCHIVE else self._cluster]

    async def _free(self, choices):
        while True:
            self._struck = {whom: task for whom, task in self._struck.items() if not task.done()}
            free = [target for target in choices if target not in self._struck]
            if free and len(self._struck) < AT_ONCE:
                return free[0]
            await asyncio.wait(self._struck.values(), return_when=asyncio.FIRST_COMPLETED)
