"""The deadlines that can end a player's run, and whether the server can be heard."""

import asyncio
import time
from typing import NamedTuple

from ..display import clock
from ..race import Race
from .base import BaseApp

#: A ping that goes unanswered for this long means that the line is down, though it looks open.
SILENCE_S = 1.8

_PING_EVERY_S = 1.0
_WARNING_MS = 10_000


class Deadline(NamedTuple):
    left_ms: int
    warning: str


class LineCheck:
    """Pings the server, so that a line which fails without closing is noticed within 3 s."""

    def __init__(self, app: BaseApp) -> None:
        self._app = app
        #: When the ping that awaits its answer was sent.
        self._pinged_at: float | None = None

    @property
    def down(self) -> bool:
        """Whether the server has been out of reach for longer than a quick reconnect takes."""
        if self._pinged_at is None:
            return False
        return time.monotonic() - max(self._pinged_at, self._app.heard_at) > SILENCE_S

    async def run(self) -> None:
        while True:
            self._pinged_at = time.monotonic()
            await self._app.client.ping()
            self._pinged_at = None
            await asyncio.sleep(_PING_EVERY_S)


def nearest_deadline(race: Race, now: int, silent_ms: int | None) -> Deadline | None:
    """The first deadline that is worth a warning. `silent_ms` is None while the line is up."""
    found = []
    if (left := race.ends_at + race.lag_ms - now) <= _WARNING_MS:
        found.append(Deadline(left, f"The clock runs out in {_rounded_up(left)}."))
    if race.header.first_move_by and not race.seq:
        left = race.header.first_move_by - now
        found.append(Deadline(left, f"Move within {_rounded_up(left)}, or your run ends."))
    if race.header.reconnect_ms and silent_ms is not None:
        left = race.header.reconnect_ms - silent_ms
        found.append(Deadline(left, f"Your run waits {_rounded_up(left)} more for you."))
    if race.header.idle_ms and not found:
        idle_ms = now - race.starts_at
        if race.moved_at:
            idle_ms = round((time.monotonic() - race.moved_at) * 1000)
        if (left := race.header.idle_ms - idle_ms) <= _WARNING_MS:
            when = f" in {_rounded_up(left)}" if left > 0 else ""
            found.append(Deadline(left, f"Move, or the host may end your run{when}."))
    return min(found, default=None)


def _rounded_up(ms: int) -> str:
    return clock(ms + 999)
