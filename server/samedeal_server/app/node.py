"""One node, from its first deal to its drain."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import structlog

from samedeal_server import metrics
from samedeal_server.api.http.app import create_app
from samedeal_server.api.http.lookups import Lookups
from samedeal_server.api.http.paced import Paced
from samedeal_server.api.http.previews import Previews
from samedeal_server.api.http.read_api import ReadApi
from samedeal_server.api.ws.router import Router
from samedeal_server.api.ws.session import Session
from samedeal_server.archiving.parting import check_archive
from samedeal_server.background import Background
from samedeal_server.deals.solver import Solver
from samedeal_server.deals.supply import Supply
from samedeal_server.errors import StoreUnavailable
from samedeal_server.ids import new_id
from samedeal_server.players.presence import Presence
from samedeal_server.storage.heartbeat import Heartbeat
from samedeal_server.storage.link import WHEN_FULL
from samedeal_server.storage.persistence import risks_of_loss
from samedeal_server.storage.store import Store
from samedeal_server.transport.server import Server

from .collector import collect_little_and_often
from .features import make_features
from .settings import Settings

log = structlog.get_logger()

_GAUGES_S = 1.0
_END_LEASE_S = 1.0
_LOOK_AGAIN_S = 0.005


async def serve(
    settings: Settings,
    redis_url: str,
    sock: socket.socket,
    stop: asyncio.Event,
    ready: Callable[[], None],
) -> None:
    """Serve on `sock` until `stop` is set. `ready` is called once a race can be dealt."""
    node = Node(settings, Store(redis_url, new_id(), settings.archive()))
    try:
        await node.run(sock, stop, ready)
    finally:
        await node.close()


class Node:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._days_in_redis = settings.days_in_redis
        self._heartbeat = Heartbeat(store)
        self._background = Background()
        self._solver = Solver()
        self._supply = Supply(self._solver, settings.deal_supply, settings.games)
        presence = Presence(store, self._background)
        self._features = make_features(
            settings, store, self._background, presence, self._solver, self._supply
        )
        for feature in self._features:
            for kind, handler in feature.notifications():
                store.notifications.add_handler(kind, handler)
        router = Router(
            self._features,
            store,
            self._heartbeat,
            check_player=presence.refresh_soon,
            private=bool(settings.invite_key),
            paced=not settings.no_rate_limits,
        )
        lookups = Lookups(router)
        api = ReadApi(
            lookups, store, private=bool(settings.invite_key), limited=not settings.no_rate_limits
        )
        app = create_app(
            self._problems, self._exposition, previews=Previews(lookups), api=api.app()
        )
        self._server = Server(
            Paced(app, router.shares) if router.shares else app,
            lambda peer: Session(router, peer),
            max_connections=settings.max_connections,
            trusted_proxies=settings.trusted_proxies,
            allowed_origins=settings.allowed_origins,
            cap_addresses=not settings.no_rate_limits,
            flaky=settings.flaky,
        )
        self._serving = False
        self._tasks: list[asyncio.Task[Any]] = []

    async def run(
        self, sock: socket.socket, stop: asyncio.Event, ready: Callable[[], None]
    ) -> None:
        await self._store.batcher.open()
        working = asyncio.create_task(self._work(sock, ready))
        self._tasks = [working, asyncio.create_task(stop.wait())]
        await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        # The work runs for ever, so if it has ended a part has failed, and takes the node with it.
        if working.done() and isinstance(failed := working.exception(), ExceptionGroup):
            raise failed.exceptions[0]

    async def _work(self, sock: socket.socket, ready: Callable[[], None]) -> None:
        store, heartbeat = self._store, self._heartbeat
        async with asyncio.TaskGroup() as group:
            for work in store.batcher.run(), self._solver.run(), self._supply.run():
                group.create_task(work)
            await check_archive(store, self._days_in_redis)
            for risk in await risks_of_loss(store.endpoint):
                log.warning("redis_unsafe", advice=risk)
            await self._supply.stocked.wait()
            # The first beat ends an outage, so it waits until players can be served.
            for work in (
                store.notifications.run(),
                heartbeat.keep_lease(self._recover),
                heartbeat.cover_for_loop(),
                heartbeat.sweep(),
                heartbeat.follow_primary(),
                self._keep_gauges(),
                *(task for feature in self._features for task in feature.tasks()),
            ):
                group.create_task(work)
            # A Redis that is full refuses the beat and the subscription, but can be read.
            for step in heartbeat.begun, store.notifications.up:
                while not (step.is_set() or store.link.is_full):
                    await asyncio.sleep(_LOOK_AGAIN_S)
            await self._server.start(sock)
            self._serving = True
            group.create_task(collect_little_and_often(lambda: self._server.connections))
            log.info("node_ready", node=store.node)
            ready()

    async def close(self) -> None:
        await self._background.close()
        if self._serving:
            await self._server.drain()
            with suppress(StoreUnavailable, TimeoutError):
                await asyncio.wait_for(self._heartbeat.end_lease(), _END_LEASE_S)
            log.info("node_stopped", node=self._store.node)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._store.close()

    def _recover(self) -> None:
        for feature in self._features:
            feature.recover()

    def _problems(self) -> list[str]:
        if self._store.link.is_full and self._store.batcher.up:
            return [WHEN_FULL]
        return self._heartbeat.problems() + self._supply.problems()

    async def _keep_gauges(self) -> None:
        while True:
            self._set_gauges()
            await asyncio.sleep(_GAUGES_S)

    def _set_gauges(self) -> None:
        metrics.CONNECTIONS.set(self._server.connections)
        for feature in self._features:
            feature.set_gauges()

    def _exposition(self) -> bytes:
        self._set_gauges()
        return metrics.exposition()
