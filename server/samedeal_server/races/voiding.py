"""Damage to one race stays with that race: it is voided. See lua/damage.lua and lua/voiding.lua."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog
from pydantic import ValidationError

from samedeal_protocol.games import MoveError
from samedeal_protocol.messages import ErrorCode
from samedeal_server import metrics
from samedeal_server.errors import StoreUnavailable
from samedeal_server.feature import Feature, notified
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

T = TypeVar("T")

log = structlog.get_logger()


async def voiding_if_damaged(store: Store, race: str, use: Callable[[], Awaitable[T]]) -> T:
    """`use()` of a race. If that fails since the race is damaged, void it and try once more."""
    try:
        return await use()
    except (MoveError, ValidationError) as error:
        # The error's own words may tell of the cards.
        cause = "a log can't be played" if isinstance(error, MoveError) else "a field is unreadable"
        if not await _void(store, race, cause):
            raise
    except (Refusal, StoreUnavailable) as error:
        is_explained = isinstance(error, Refusal) and error.code != ErrorCode.NOT_FOUND
        if is_explained or not await _void(store, race, None):
            raise
    return await use()


async def _void(store: Store, race: str, cause: str | None) -> bool:
    found = await store.call("races.damage.read_damage", race=race)
    if found["voided"] or not (cause or "cause" in found):
        return bool(found["voided"])
    return bool(
        (await store.call("races.voiding.void_if_damaged", race=race, cause=cause))["voided"]
    )


class VoidedRaces(Feature):
    @notified("voided")
    def report(self, race: str, cause: str) -> None:
        metrics.RACES_VOIDED.inc()
        log.error("race_voided", race=race, cause=cause)
