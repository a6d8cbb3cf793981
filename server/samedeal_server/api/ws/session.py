"""One connection's order of events: requests in turn, paced, with updates in between."""

import asyncio
import itertools
import time
from collections import deque
from collections.abc import Coroutine
from typing import Any

import structlog

from samedeal_protocol import messages as m
from samedeal_protocol.messages.fields import Ref
from samedeal_server import metrics
from samedeal_server.competition.line import Job
from samedeal_server.competition.refusals import Refusal, explain
from samedeal_server.storage.link import Refused, Unavailable
from samedeal_server.transport import rates as limits
from samedeal_server.transport.peer import Peer

from .requests import COSTLY, Door, Requests

# Past this many waiting requests the socket isn't read, so the client waits instead.
_BACKLOG = 16

log = structlog.get_logger()
_moves = itertools.count()


class Session:
    __slots__ = (
        "_busy",
        "_closed",
        "_door",
        "_inbox",
        "_jobs",
        "_move",
        "_move_rate",
        "_peer",
        "_request_rate",
        "_requests",
        "_task",
        "_timed_from",
        "send_frame",
    )

    def __init__(self, door: Door, peer: Peer) -> None:
        self.send_frame = peer.send
        self._door = door
        self._peer = peer
        self._requests = Requests(door, self, peer.address)
        self._move_rate = limits.Bucket(limits.MOVES)
        self._request_rate = limits.Bucket(limits.REQUESTS)
        # A binary frame waits its turn for an error, as None.
        self._inbox: deque[bytes | None] = deque()
        self._jobs: dict[Job, None] = {}
        self._busy = self._closed = False
        self._task: asyncio.Task[None] | asyncio.TimerHandle | None = None
        self._move: m.Move | None = None
        self._timed_from = 0.0

    # The socket's side

    def received(self, frame: bytes, text: bool) -> None:
        if self._busy:
            self._inbox.append(frame if text else None)
            if len(self._inbox) == _BACKLOG:
                self._peer.pause_reading()
        else:
            self._take(frame if text else None)

    def closed(self, code: int) -> None:
        self._closed = self._busy = True
        if self._task:
            self._task.cancel()
        self._inbox.clear()
        self._jobs.clear()
        self._requests.leave(for_good=code == m.CloseCode.NORMAL)
        # It refers back to this session, and old cycles are seldom collected.
        del self._requests

    # The competition's side

    def send(self, message: m.Message) -> None:
        self.send_frame(m.encode(message))

    def later(self, job: Job) -> None:
        if not self._busy:
            self._start(self._run_jobs([job]))
        elif not self._closed:
            self._jobs[job] = None

    def close(self, code: int, reason: str) -> None:
        self._peer.close(code, reason)

    # Taking turns

    def _advance(self, jobs_had_turn: bool = False) -> None:
        """Go on to what waits. Updates and requests alternate, so neither starves the other."""
        self._task = None
        self._busy = self._closed
        while not self._busy and (self._inbox or self._jobs):
            if self._jobs and not (jobs_had_turn and self._inbox):
                jobs, self._jobs = list(self._jobs), {}
                self._start(self._run_jobs(jobs))
            else:
                jobs_had_turn = False
                if len(self._inbox) == 1:
                    self._peer.resume_reading()
                self._take(self._inbox.popleft())

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._busy = True
        self._task = asyncio.create_task(work)

    def _take(self, frame: bytes | None) -> None:
        ask: m.ClientMessage | m.BadMessage
        try:
            if frame is None:
                raise m.BadMessage("A frame must be text, not binary.")
            ask = m.parse_client(frame)
        except m.BadMessage as error:
            ask = error
        if self._door.limited and (wait_s := self._pace(ask)) > 0:
            self._busy = True
            self._task = asyncio.get_running_loop().call_later(wait_s, self._paced, ask)
        else:
            self._handle(ask)

    def _pace(self, ask: m.ClientMessage | m.BadMessage) -> float:
        kind = getattr(ask, "type", None)
        if kind == "move":
            return self._move_rate.take(time.monotonic())
        return self._request_rate.take(time.monotonic(), limits.COSTLY if kind in COSTLY else 1)

    def _paced(self, ask: m.ClientMessage | m.BadMessage) -> None:
        self._busy = False
        self._handle(ask)
        if not self._busy:
            self._advance()

    # Answering

    def _handle(self, ask: m.ClientMessage | m.BadMessage) -> None:
        if type(ask) is m.Move and self._play(ask):
            return
        if isinstance(ask, m.BadMessage):
            self._refuse(Refusal(ask.code, str(ask)), ask.ref)
        elif ask.type == "ping":
            self.send(m.Pong(ref=ask.ref, now=self._door.hall.store.now()))
        else:
            self._start(self._answer(ask))

    def _play(self, ask: m.Move) -> bool:
        """The usual move needs no task and no read. False leaves it to `Requests`."""
        visit = self._requests.visit
        seat = visit.seats.get(ask.race) if visit else None
        if seat is None or seat.run is None:
            return False
        self._timed_from = 0.0 if next(_moves) % metrics.ACK_SAMPLE else time.monotonic()
        try:
            seat.play(ask, self._played)
        except Refusal:
            # The cache may not know yet that the run has ended, which is then the real cause.
            return False
        self._busy, self._move = True, ask
        return True

    def _played(self, stored: bool | None) -> None:
        if stored:
            if self._timed_from:
                metrics.ACK_SECONDS.observe(time.monotonic() - self._timed_from)
        elif self._move and not self._closed:
            if stored is False:
                self._start(self._answer(self._move))
                return
            self._fail(Unavailable(), self._move)
        self._advance()

    async def _answer(self, ask: m.ClientMessage) -> None:
        try:
            await self._requests.handle(ask)
        except Exception as error:
            self._fail(error, ask)
        self._advance()

    async def _run_jobs(self, jobs: list[Job]) -> None:
        for job in jobs:
            try:
                await job()
            except Unavailable:
                # The recovery asks for it again.
                pass
            except Exception:
                log.exception("update_failed")
                self.close(m.CloseCode.SERVER_FAULT, "the server failed")
        self._advance(jobs_had_turn=True)

    def _fail(self, error: Exception, ask: m.ClientMessage) -> None:
        if isinstance(error, Refused):
            if error.reason == "replaced" and self._requests.visit:
                self._requests.visit.poke()
            refusal = explain(error)
        elif isinstance(error, Refusal):
            refusal = error
        elif isinstance(error, Unavailable):
            message = "The server can't reach its store, so this may or may not have happened."
            refusal = Refusal(m.ErrorCode.UNAVAILABLE, message)
        else:
            log.error("request_failed", request=ask.type, exc_info=error)
            refusal = Refusal(m.ErrorCode.UNAVAILABLE, "The server failed to handle this request.")
        self._refuse(refusal, ask.ref)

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
