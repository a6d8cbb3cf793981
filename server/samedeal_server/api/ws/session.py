"""One connection's order of events: requests in turn, paced, with updates in between."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext

import structlog

from samedeal_protocol import messages as m
from samedeal_protocol.messages.fields import Ref
from samedeal_server import metrics
from samedeal_server.api.pacing import Pace, metered
from samedeal_server.connection import Broadcast, Connection, Update
from samedeal_server.errors import StoreUnavailable
from samedeal_server.races.lag import round_trip_ms
from samedeal_server.refusals import Refusal
from samedeal_server.transport.peer import Peer

from .router import Router

# Past this many waiting requests the socket isn't read, so the client waits instead.
_BACKLOG = 16

log = structlog.get_logger()


class Session(Connection):
    __slots__ = (
        "_idle",
        "_inbox",
        "_opened_at",
        "_pace",
        "_paused",
        "_peer",
        "_router",
        "_task",
        "_updates",
    )

    def __init__(self, router: Router, peer: Peer) -> None:
        super().__init__(router.new_connection_id(), peer.address)
        self._router = router
        self._peer = peer
        self._opened_at: int | None = router.heartbeat.last_beat_at
        self._pace = router.shares and Pace(router.shares, peer.address)
        # A binary frame waits its turn for an error, as None.
        self._inbox: deque[bytes | None] = deque()
        self._updates: dict[Update, None] = {}
        self._paused = False
        self._idle: asyncio.Future[None] | None = None
        self._task: asyncio.Task[None] | None = asyncio.create_task(self._serve())

    # What the socket calls

    def received(self, frame: bytes, text: bool) -> None:
        self._inbox.append(frame if text else None)
        if len(self._inbox) == _BACKLOG:
            self._paused = True
            self._peer.pause_reading()
        self._wake()

    def closed(self, code: int) -> None:
        assert self._task is not None
        self._task.cancel()
        # These refer back to this session, and old cycles are seldom collected.
        self._task = self._idle = None
        self._updates.clear()
        if self._pace:
            self._pace.close()
        self._router.connection_closed(self, on_purpose=code == m.CloseCode.NORMAL)

    # What the features call

    async def answer(self, ask: m.ClientMessage, work: Callable[[], Awaitable[m.Message]]) -> None:
        try:
            self.send(await work())
        except Exception as error:
            self._refuse(self._as_refusal(error, ask), ask.ref)

    def send_frame(self, frame: bytes) -> None:
        self._peer.send(frame)

    def broadcast(self, messages: Broadcast) -> None:
        self._peer.broadcast(messages)

    @property
    def is_behind(self) -> bool:
        return self._peer.is_behind

    @property
    def round_trips_ms(self) -> Sequence[float]:
        return self._peer.round_trips_ms

    def measure_round_trip(self) -> None:
        self._peer.measure_round_trip()

    def update_soon(self, update: Update) -> None:
        if self._task:
            self._updates[update] = None
            self._wake()

    def charge(self, seconds: float) -> None:
        if self._pace:
            self._pace.charge(seconds)

    def close(self, code: int, reason: str) -> None:
        self._peer.close(code, reason)

    # Taking turns

    def _wake(self) -> None:
        if self._idle:
            self._idle.set_result(None)
            self._idle = None

    async def _serve(self) -> None:
        """Updates and requests alternate, so that neither starves the other."""
        loop = asyncio.get_running_loop()
        while True:
            if not (self._updates or self._inbox):
                self._idle = loop.create_future()
                await self._idle
            if self._updates:
                await self._run_updates()
            if self._inbox:
                ask = _parse(self._inbox.popleft())
                await (self._answer_paced(ask, self._pace) if self._pace else self._answer(ask))
            if self._paused and not self._inbox:
                self._paused = False
                self._peer.resume_reading()

    async def _run_updates(self) -> None:
        updates, self._updates = self._updates, {}
        for update in updates:
            try:
                await (metered(update(), self._pace.charge_address) if self._pace else update())
            except StoreUnavailable:
                # The recovery asks for it again.
                pass
            except Exception:
                log.exception("update_failed")
                self.close(m.CloseCode.SERVER_FAULT, "the server failed")

    # Answering a request

    async def _answer_paced(self, ask: m.ClientMessage | m.BadMessage, pace: Pace) -> None:
        kind = type(ask)
        if kind is m.Move or kind is m.Stop or kind is m.Ping:
            if (wait_s := pace.ping_wait_s() if kind is m.Ping else pace.move_wait_s()) > 0:
                await asyncio.sleep(wait_s)
            await self._answer(ask)
            return
        route = self._router.routes.get(type(ask)) if isinstance(ask, m.Message) else None
        costly = bool(route and route.costly)
        if isinstance(ask, m.Hello) and ask.token and not self.player:
            await pace.wait_to_resume(ask.token)
        else:
            await pace.wait_to_ask(costly)
        async with pace.turn() if costly else nullcontext():
            await metered(self._answer(ask), pace.charge)
        if asker := self.asker:
            pace.follow(asker.id)

    async def _answer(self, ask: m.ClientMessage | m.BadMessage) -> None:
        if isinstance(ask, m.BadMessage):
            self._refuse(Refusal(ask.code, str(ask)), ask.ref)
        elif ask.type == "ping":
            self.measure_round_trip()
            ping_ms = round_trip_ms(self.round_trips_ms)
            self.send(m.Pong(ref=ask.ref, now=self._router.store.now(), ping_ms=ping_ms))
        else:
            # A first request may have been on its way ever since the socket opened, from a client
            # that has long given up on it. A later one can have waited only on this node.
            self.asked_at = self._opened_at or self._router.heartbeat.last_beat_at
            self._opened_at = None
            try:
                if answer := await self._router.route(self, ask).handler(self, ask):
                    self.send(answer)
            except Exception as error:
                if self._pace and ask.type in ("move", "stop"):
                    self._pace.count_refused_move()
                self._refuse(self._as_refusal(error, ask), ask.ref)

    def _as_refusal(self, error: Exception, ask: m.ClientMessage) -> Refusal:
        if isinstance(error, Refusal):
            if error.reason == "replaced":
                self._router.check_player(self.id)
            return error
        if isinstance(error, StoreUnavailable):
            message = "The server can't reach its store, so this may or may not have happened."
            return Refusal(m.ErrorCode.UNAVAILABLE, message)
        log.error("request_failed", request=ask.type, exc_info=error)
        return Refusal(m.ErrorCode.UNAVAILABLE, "The server failed to handle this request.")

    def _refuse(self, refusal: Refusal, ref: Ref | None) -> None:
        metrics.REFUSALS.labels(refusal.code.value).inc()
        self.send(
            m.Error(
                ref=ref,
                code=refusal.code.value,
                message=str(refusal),
                race=refusal.race,
                seq=refusal.seq,
                retry_at=refusal.retry_at,
            )
        )


def _parse(frame: bytes | None) -> m.ClientMessage | m.BadMessage:
    if frame is None:
        return m.BadMessage("A frame must be text, not binary.")
    try:
        return m.parse_client(frame)
    except m.BadMessage as error:
        return error
