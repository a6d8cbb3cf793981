"""A bad network on purpose (`--flaky`), against which client authors test their resume logic."""

import asyncio
import random
from collections import deque
from collections.abc import Callable
from functools import partial

from websockets.frames import CloseCode

from samedeal_server.transport.peer import Listener, Peer
from samedeal_server.transport.websocket import WebSocket

__all__ = ["FlakyLine"]

# Frames, counting both ways, before the cut. The least lets a player in a full room resume
# and still get a few moves through, so every race finishes.
FRAMES_TO_A_CUT = (30, 90)
MEAN_DELAY_S = 0.02
MAX_DELAY_S = 0.25
MAX_HELD_REQUESTS = 32

dice = random.Random()


class _Lane:
    """Takes steps one after another, each a little late."""

    def __init__(self) -> None:
        self.steps: deque[tuple[float, Callable[[], None]]] = deque()
        self.halted = False
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None

    def add(self, step: Callable[[], None]) -> None:
        delay = min(dice.expovariate(1 / MEAN_DELAY_S), MAX_DELAY_S)
        self.steps.append((self._loop.time() + delay, step))
        self.wake()

    def wake(self) -> None:
        if self.steps and not self.halted and self._timer is None:
            self._timer = self._loop.call_at(self.steps[0][0], self._due)

    def take(self, until: float) -> None:
        while self.steps and not self.halted and self.steps[0][0] <= until:
            self.steps.popleft()[1]()

    def _due(self) -> None:
        self.take(self._loop.time())
        self._timer = None
        self.wake()


class FlakyLine:
    """Stands between a websocket and its session: the one's `Listener`, the other's `Peer`."""

    def __init__(self, socket: WebSocket, connect: Callable[[Peer], Listener]) -> None:
        self.address = socket.address
        self._socket = socket
        self._requests = _Lane()
        self._answers = _Lane()
        self._frames_left = dice.randint(*FRAMES_TO_A_CUT)
        self._closing = False
        self._listener = connect(self)

    def received(self, frame: bytes, text: bool) -> None:
        if not self._closing:
            self._requests.add(partial(self._hand_over, frame, text))
            if len(self._requests.steps) >= MAX_HELD_REQUESTS:
                self._socket.pause_reading()

    def closed(self, code: int) -> None:
        if code != CloseCode.ABNORMAL_CLOSURE:
            # A close frame doesn't overtake what was sent before it.
            self._requests.take(until=float("inf"))
        self._stop()
        self._answers.steps.clear()
        self._listener.closed(code)

    def send(self, frame: bytes) -> None:
        if not self._closing:
            self._answers.add(partial(self._pass_on, frame))

    def close(self, code: int, reason: str) -> None:
        if not self._closing:
            self._stop()
            self._answers.add(partial(self._socket.close, code, reason))

    def pause_reading(self) -> None:
        self._requests.halted = True

    def resume_reading(self) -> None:
        self._requests.halted = False
        self._requests.wake()

    def _hand_over(self, frame: bytes, text: bool) -> None:
        if self._survives():
            self._socket.resume_reading()
            try:
                self._listener.received(frame, text)
            except Exception:
                self._stop()
                self._socket.listener_failed()

    def _pass_on(self, frame: bytes) -> None:
        if self._survives():
            self._socket.send(frame)

    def _survives(self) -> bool:
        """Count a frame. The last one is lost with the connection, be it request or answer."""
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
