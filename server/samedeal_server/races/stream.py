"""The stream of settled races, for features that follow up on them outside the settling step.

Each race reaches each group at least once, on any node. If that node dies, or the handler raises,
another takes the race again, so a handler must be safe to run twice.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from samedeal_protocol.messages import ErrorCode
from samedeal_server.errors import StoreUnavailable
from samedeal_server.refusals import Refusal, release_has
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store

_AT_A_TIME = 20
_LOOK_AGAIN_S = 0.5

log = structlog.get_logger()


class SettledRace(Shape):
    #: The stream's id for it.
    entry: str
    race: str
    game: str
    mode: str
    ended_at: int


class _Taken(Shape):
    races: Items[SettledRace]
    cursor: str


async def consume(
    store: Store,
    group: str,
    handle: Callable[[SettledRace], Awaitable[None]],
    hold_s: float = 30,
) -> None:
    """Give each settled race to `handle`, for ever. One that took over `hold_s` is taken again."""
    cursor = "0"
    while True:
        with suppress(StoreUnavailable):
            taken = await store.fetch(
                _Taken,
                "races.stream.take",
                group=group,
                cursor=cursor,
                most=_AT_A_TIME,
                hold_ms=round(hold_s * 1000),
            )
            cursor = taken.cursor
            done = [race.entry for race in taken.races if await _handled(group, handle, race)]
            if done:
                await store.call("races.stream.finish", group=group, entries=done)
            if len(done) >= _AT_A_TIME:
                continue
        await asyncio.sleep(_LOOK_AGAIN_S)


async def _handled(
    group: str, handle: Callable[[SettledRace], Awaitable[None]], race: SettledRace
) -> bool:
    if not release_has(race.game, race.mode):
        # It is left for a node of the release that made it.
        return False
    try:
        await handle(race)
    except StoreUnavailable:
        return False
    except Refusal as refusal:
        # A race that is no longer kept needs nothing more. Any other is tried again.
        return refusal.code == ErrorCode.NOT_FOUND
    except Exception:
        log.exception("consumer_failed", group=group, race=race.race)
        return False
    return True
