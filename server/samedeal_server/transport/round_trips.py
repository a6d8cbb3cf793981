"""Timing a connection's round trips with websocket pings."""

import math
import secrets

__all__ = ["RoundTrips"]

SAMPLES = 8
MIN_INTERVAL_S = 1.0
GIVE_UP_S = 10.0


class RoundTrips:
    """One ping is timed at once. Its payload is random, so no pong can be sent ahead of it."""

    __slots__ = ("_awaited", "_delay_s", "_sent_at", "samples_ms")

    def __init__(self) -> None:
        self.samples_ms: tuple[float, ...] = ()
        self._awaited: bytes | None = None
        self._sent_at = -math.inf
        self._delay_s = 0.0

    def next_ping(self, now: float, simulated_delay_s: float = 0.0) -> bytes | None:
        """The payload of the ping to send now, or None if it is too soon for one."""
        if now - self._sent_at < (MIN_INTERVAL_S if self._awaited is None else GIVE_UP_S):
            return None
        self._awaited = secrets.token_bytes(8)
        self._sent_at, self._delay_s = now, simulated_delay_s
        return self._awaited

    def pong(self, payload: bytes, now: float) -> None:
        if payload == self._awaited:
            self._awaited = None
            sample_ms = (now - self._sent_at + self._delay_s) * 1000
            self.samples_ms = (*self.samples_ms, sample_ms)[-SAMPLES:]
