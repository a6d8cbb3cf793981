"""A bad network on purpose (`--flaky`), against which client authors test their resume logic."""

import asyncio
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from websockets.frames import CloseCode

from samedeal_server.connection import Broadcast
from samedeal_server.transport.peer import Peer, Receiver
from samedeal_server.transport.websocket import WebSocket

__all__ = ["FlakyConnection"]

# Frames, counting both ways, before the cut. The least lets a player in a full room resume
# and still get a few moves through, so every race finishes.
FRAMES_TO_A_CUT = (30, 90)
MEAN_DELAY_S = 0.02
MAX_DELAY_S = 0.25
MAX_HELD_REQUESTS = 32

rng = random.Random()


def _random_delay_s() -> float:
    return min(rng.expovariate(1 / MEAN_DELAY_S), MAX_DELAY_S)


class _DelayQueue:
    """Runs steps in order, each after a random delay."""

    def __init__(self) -> None:
        self.steps: deque[tuple[float, Callable[[], None]]] = deque()
        self.paused = False
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None

    def add(self, step: Callable[[], None]) -> None:
        self.steps.append((self._loop.time() + _random_delay_s(), step))
        self.wake()

    def wake(self) -> None:
        if self.steps and not self.paused and self._timer is None:
            self._timer = self._loop.call_at(self.steps[0][0], self._due)

    def take(self, until: float) -> None:
        while self.steps and not self.paused and self.steps[0][0] <= until:
            self.steps.popleft()[1]()

    def _due(self) -> None:
        self.take(self._loop.time())
        self._timer = None
        self.wake()


class FlakyConnection:
    """Delays frames between a websocket and its session, and in the end cuts the connection."""

    def __init__(self, socket: WebSocket, connect: Callable[[Peer], Receiver]) -> None:
        self.address = socket.address
        self._socket = socket
        self._requests = _DelayQueue()
        self._answers = _DelayQueue()
        self._frames_left = rng.randint(*FRAMES_TO_A_CUT)
        self._closing = False
        self._receiver = connect(self)

    def received(self, frame: bytes, text: bool) -> None:
        if not self._closing:
            self._requests.add(partial(self._deliver_request, frame, text))
            if len(self._requests.steps) >= MAX_HELD_REQUESTS:
                self._socket.pause_reading()

    def closed(self, code: int) -> None:
        if code != CloseCode.ABNORMAL_CLOSURE:
            # A close frame doesn't overtake what was sent before it.
            self._requests.take(until=float("inf"))
        self._stop()
        self._answers.steps.clear()
        self._receiver.closed(code)

    @property
    def round_trips_ms(self) -> Sequence[float]:
        return self._socket.round_trips_ms

    def measure_round_trip(self) -> None:
        if not self._closing:
            self._answers.add(partial(self._send_ping, time.monotonic()))

    def send(self, frame: bytes) -> None:
        if not self._closing:
            self._answers.add(partial(self._send_answer, frame))

    def broadcast(self, messages: Broadcast) -> None:
        for frame in messages.messages:
            self.send(frame)

    @property
    def is_behind(self) -> bool:
        return self._socket.is_behind

    def close(self, code: int, reason: str) -> None:
        if not self._closing:
            self._stop()
            self._answers.add(partial(self._socket.close, code, reason))

    def pause_reading(self) -> None:
        self._requests.paused = True

    def resume_reading(self) -> None:
        self._requests.paused = False
        self._requests.wake()

    def _deliver_request(self, frame: bytes, text: bool) -> None:
        if self._count_frame():
            self._socket.resume_reading()
            try:
                self._receiver.received(frame, text)
            except Exception:
                self._stop()
                self._socket.receiver_failed()

    def _send_answer(self, frame: bytes) -> None:
        if self._count_frame():
            self._socket.send(frame)

    def _send_ping(self, asked_at: float) -> None:
        # Pongs don't pass through here, so the way back is given a delay like a request's.
        self._socket.measure_round_trip(time.monotonic() - asked_at + _random_delay_s())

    def _count_frame(self) -> bool:
        """Whether this frame gets through. If not, the connection has been cut."""
        self._frames_left -= 1
        # A cut would hide the close code, and with it whether the client may reconnect.
        if self._frames_left > 0 or self._closing:
            return True
        self._stop()
        self._answers.steps.clear()
        self._socket.abort()
        return False

    def _stop(self) -> None:
        self._closing = True
        self._requests.steps.clear()
