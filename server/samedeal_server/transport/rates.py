"""Rates. A connection's are paced, and an address's are refused. Each node counts its own."""

import math
import time
from collections import OrderedDict
from typing import NamedTuple


class Rate(NamedTuple):
    burst: int
    per_s: float


MOVES = Rate(60, 30)
REQUESTS = Rate(60, 30)
NEW_PLAYERS = Rate(300, 0.5)
WRONG_CODES = Rate(100, 0.2)

# Requests that use up a deal or replay whole runs count as several.
COSTLY = 5
_MOST_ADDRESSES = 100_000


class Bucket:
    __slots__ = ("_full_at", "_rate")

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._full_at = 0.0

    def take(self, now: float, cost: int = 1) -> float:
        """Take from the bucket, and return the seconds to wait if it didn't hold that much."""
        burst, per_s = self._rate
        self._full_at = max(self._full_at, now) + cost / per_s
        return self._full_at - now - burst / per_s

    def wait_s(self, now: float) -> float:
        burst, per_s = self._rate
        return self._full_at - now - (burst - 1) / per_s


class PerAddress:
    """A bucket for each address; the longest unused are forgotten first."""

    def __init__(self, rate: Rate | None) -> None:
        self._rate = rate
        self._buckets: OrderedDict[str, Bucket] = OrderedDict()

    def wait_ms(self, address: str) -> int:
        bucket = self._buckets.get(address)
        return max(math.ceil(bucket.wait_s(time.monotonic()) * 1000), 0) if bucket else 0

    def count(self, address: str) -> None:
        if self._rate is None:
            return
        self._buckets.setdefault(address, Bucket(self._rate)).take(time.monotonic())
        self._buckets.move_to_end(address)
        if len(self._buckets) > _MOST_ADDRESSES:
            self._buckets.popitem(last=False)
