"""Rates that a node counts in its own memory. See also api/pacing.py and players/quotas.py."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from samedeal_protocol.messages import ErrorCode
from samedeal_server.refusals import Refusal


class Rate(NamedTuple):
    burst: float
    per_s: float


API_READS = Rate(300, 20)
WRONG_CODES = Rate(100, 0.2)

_MOST_ADDRESSES = 100_000


class Bucket:
    __slots__ = ("_full_at", "_rate")

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._full_at = 0.0

    def take(self, now: float, cost: float = 1) -> float:
        """Take from the bucket, and return the seconds to wait if it didn't hold that much."""
        burst, per_s = self._rate
        self._full_at = max(self._full_at, now) + cost / per_s
        return self._full_at - now - burst / per_s

    def wait_s(self, now: float, cost: float = 1) -> float:
        burst, per_s = self._rate
        return self._full_at - now - (burst - cost) / per_s

    def is_full(self, now: float) -> bool:
        return self._full_at <= now


class AddressLimit:
    """A bucket for each address; the longest unused are forgotten first.

    `what` is counted, in the plural. With no `rate` nothing is. `now` is the store's clock.
    """

    def __init__(self, what: str, rate: Rate | None, now: Callable[[], int]) -> None:
        self._what = what
        self._rate = rate
        self._now = now
        self._buckets: OrderedDict[str, Bucket] = OrderedDict()

    def check(self, address: str) -> None:
        """Raise a refusal if the address has used up its bucket."""
        bucket = self._buckets.get(address)
        wait_s = bucket.wait_s(time.monotonic()) if bucket else 0
        if wait_s > 0:
            raise Refusal(
                ErrorCode.RATE_LIMITED,
                f"Too many {self._what} from your address: try again in {math.ceil(wait_s)} s.",
                retry_at=self._now() + math.ceil(wait_s * 1000),
            )

    @contextmanager
    def counting_misses(self, address: str) -> Iterator[None]:
        """For looking up a code, which is all that it takes to get in: wrong guesses count."""
        self.check(address)
        try:
            yield
        except Refusal as refusal:
            if refusal.code == ErrorCode.NOT_FOUND:
                self.count(address)
            raise

    def count(self, address: str) -> None:
        if self._rate is None:
            return
        self._buckets.setdefault(address, Bucket(self._rate)).take(time.monotonic())
        self._buckets.move_to_end(address)
        if len(self._buckets) > _MOST_ADDRESSES:
            self._buckets.popitem(last=False)
