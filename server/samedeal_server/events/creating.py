"""Checking what an organiser asks for, and storing the event."""

import datetime
import hashlib
from typing import Any
from zoneinfo import ZoneInfo

from samedeal_protocol import messages as m
from samedeal_protocol.messages.events import MOST_PLAYERS
from samedeal_protocol.pasted import EVENT_CODE_LENGTH
from samedeal_server.days import DAY_MS
from samedeal_server.ids import new_code, new_id
from samedeal_server.refusals import Refusal, known_game
from samedeal_server.storage.store import Store

from .shapes import Terms

_ROUNDS, _MINUTES = 3, 30
_FURTHEST_AHEAD_MS = 366 * DAY_MS
# A start that was "now" on a slow clock, or when the form was opened.
_FURTHEST_BACK_MS = 600_000
_FIELDS_OF = {"rounds": ("rounds", "pause_s"), "arena": ("minutes",)}
_ENTRANTS = ("people", "bots", "mixed")


def terms_of(ask: m.CreateEvent, by_bot: bool, now: int) -> Terms:
    _check(ask, now)
    is_arena = ask.format == "arena"
    return Terms(
        **ask.model_dump(include={"name", "format", "time_limit_s", "pause_s", "series"}),
        code="",
        games=[known_game(game).id for game in ask.games],
        rounds=None if is_arena else ask.rounds or _ROUNDS,
        minutes=ask.minutes or _MINUTES if is_arena else None,
        starts_at=ask.starts_at and max(ask.starts_at, now),
        size=ask.size or MOST_PLAYERS,
        starts_when_full=ask.size is not None,
        entrants=ask.entrants or ("bots" if by_bot else "people"),
        listed=bool(ask.listed),
        open_table=bool(ask.open_table),
        series_hash=ask.series and _hash(ask.series.casefold()),
        request_hash=_hash(ask.model_dump_json(exclude={"ref"})),
    )


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _check(ask: m.CreateEvent, now: int) -> None:
    def refuse(message: str) -> Refusal:
        return Refusal(m.ErrorCode.BAD_MESSAGE, message)

    if ask.format not in _FIELDS_OF:
        raise refuse(f"The formats are {' and '.join(_FIELDS_OF)}.")
    for format, fields in _FIELDS_OF.items():
        for field in fields:
            if format != ask.format and getattr(ask, field) is not None:
                raise refuse(f"`{field}` goes only with the format `{format}`.")
    if ask.entrants not in (None, *_ENTRANTS):
        raise refuse(f"The kinds of entrants are {', '.join(_ENTRANTS)}.")
    if ask.starts_at is not None and ask.starts_at < now - _FURTHEST_BACK_MS:
        raise refuse("That start is in the past.")
    if ask.starts_at is not None and ask.starts_at > now + _FURTHEST_AHEAD_MS:
        raise refuse("That start is more than a year away.")


async def create(store: Store, terms: Terms, **args: Any) -> str:
    """Store the event with a code of its own, and return its id."""
    while True:
        coded = terms.model_dump() | {"code": new_code(EVENT_CODE_LENGTH)}
        try:
            created = await store.call("events.organising.create", id=new_id(), terms=coded, **args)
        except Refusal as refusal:
            # Stale means that the code is taken.
            if not refusal.is_stale:
                raise
        else:
            return str(created["event"])


def next_start(starts_at: int, days: int, zone: str, now: int) -> int:
    """A recurring event's first start after `now`, at its time of day in its zone."""
    start = datetime.datetime.fromtimestamp(starts_at / 1000, ZoneInfo(zone))
    while start.timestamp() * 1000 <= now:
        start += datetime.timedelta(days=days)
    return round(start.timestamp() * 1000)
