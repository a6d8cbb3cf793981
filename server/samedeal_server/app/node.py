"""One node, from its first deal to its drain."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import structlog

from samedeal_server import metrics
from samedeal_server.api.http.app import create_app
from samedeal_server.api.ws.requests import Door
from samedeal_server.api.ws.session import Session
from samedeal_server.app.settings import Settings
from samedeal_server.competition.hall import Hall
from samedeal_server.competition.heartbeat import Heartbeat
from samedeal_server.competition.names import new_id
from samedeal_server.storage.link import Unavailable
from samedeal_server.storage.store import Store
from samedeal_server.transport.server import Server

from .collector import collect_little_and_often

log = structlog.get_logger()

_GAUGES_S = 1.0
_RESIGN_S = 1.0


async def serve(
    settings: Settings,
    redis_url: str,
    sock: socket.socket,
    stop: asyncio.Event,
    ready: Callable[[], None],
) -> None:
    """Serve on `sock` until `stop` is set. `ready` is called once a race can be dealt."""
    node = Node(settings, Store(redis_url, new_id()))
    try:
        await node.run(sock, stop, ready)
    finally:
        await node.close()


class Node:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._hall = Hall(settings, store)
        self._heartbeat = Heartbeat(self._hall)
        door = Door(settings, self._hall)
        self._server = Server(
            create_app(self._problems, self._exposition),
            lambda peer: Session(door, peer),
            max_connections=settings.max_connections,
            trusted_proxies=settings.trusted_proxies,
            cap_addresses=not settings.no_rate_limits,
            flaky=settings.flaky,
        )
        self._serving = False
        self._tasks: list[asyncio.Task[Any]] = []

    async def run(
        self, sock: socket.socket, stop: asyncio.Event, ready: Callable[[], None]
    ) -> None:
        await self._store.link.open()
        working = asyncio.create_task(self._work(sock, ready))
        self._tasks = [working, asyncio.create_task(stop.wait())]
        await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        # The work runs for ever, so if it has ended a part has failed, and takes the node with it.
        if working.done() and isinstance(failed := working.exception(), ExceptionGroup):
            raise failed.exceptions[0]

    async def _work(self, sock: socket.socket, ready: Callable[[], None]) -> None:
        store, hall, heartbeat = self._store, self._hall, self._heartbeat
        async with asyncio.TaskGroup() as group:
            for work in store.link.run(), hall.solver.run(), hall.supply.run():
                group.create_task(work)
            for danger in await store.dangers():
                log.warning("redis_unsafe", advice=danger)
            await hall.supply.stocked.wait()
            # The first beat ends an outage, so it waits until players can be served.
            for work in (
                store.hints.run(hall.hear),
                heartbeat.keep_lease(),
                heartbeat.sweep(),
                heartbeat.follow_primary(),
                self._keep_gauges(),
                *(matchmaker.run() for matchmaker in hall.matchmakers.values()),
            ):
                group.create_task(work)
            await heartbeat.begun.wait()
            await store.hints.up.wait()
            await self._server.start(sock)
            self._serving = True
            group.create_task(collect_little_and_often(lambda: self._server.connections))
            log.info("node_ready", node=store.node)
            ready()

    async def close(self) -> None:
        await self._hall.close()
        if self._serving:
            await self._server.drain()
            with suppress(Unavailable, TimeoutError):
                await asyncio.wait_for(self._store.resign(), _RESIGN_S)
            log.info("node_stopped", node=self._store.node)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._store.close()

    async def _keep_gauges(self) -> None:
        while True:
            self._set_gauges()
            await asyncio.sleep(_GAUGES_S)

    def _set_gauges(self) -> None:
        metrics.CONNECTIONS.set(self._server.connections)
        metrics.RACES.set(self._heartbeat.races)
        metrics.QUEUED.set(sum(map(len, self._hall.matchmakers.values())))

    def _problems(self) -> list[str]:
        return [] if self._heartbeat.healthy else ["Not ready to play."]

    def _exposition(self) -> bytes:
        self._set_gauges()
        return metrics.exposition()
