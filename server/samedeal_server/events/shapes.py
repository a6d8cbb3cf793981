"""An event as it goes into the store, and as it comes back."""

from typing import Annotated

from pydantic import BeforeValidator, Json, PlainSerializer

from samedeal_protocol.messages import Player
from samedeal_server.storage.shapes import Items, Shape

from .scoring import CountedRun, Total

Words = Annotated[
    list[str],
    BeforeValidator(lambda words: words.split() if isinstance(words, str) else words),
    PlainSerializer(" ".join),
]


class Terms(Shape):
    """What is settled when an event is created."""

    code: str
    name: str
    format: str
    games: Words
    size: int
    entrants: str
    rounds: int | None = None
    minutes: int | None = None
    time_limit_s: int | None = None
    pause_s: int | None = None
    starts_at: int | None = None
    starts_when_full: bool = False
    listed: bool = False
    open_table: bool = False
    series: str | None = None
    series_hash: str | None = None
    #: Of the request, so that one that is sent twice makes one event.
    request_hash: str
    #: For an operator's recurring event: it comes again after these days, at its time in this zone.
    repeat_days: int | None = None
    zone: str | None = None

    @property
    def is_arena(self) -> bool:
        return self.format == "arena"

    def game_of(self, round: int) -> str:
        return self.games[(round - 1) % len(self.games)]


class StoredHeader(Terms):
    event: str
    now: int
    state: str
    total: int
    round: int
    #: How many rounds have ended.
    counted: int
    racing: bool
    due_at: int
    ends_at: int | None = None
    cancelled: bool = False
    organiser: Player | None = None
    #: Whether the node that asked is notified of the event's changes.
    subscribed: bool = False


class Entrant(Shape):
    player: Player
    status: str
    banned: bool


class EventState(StoredHeader):
    players: Items[Entrant]
    result_count: int
    new_results: Items[Json[CountedRun]]


class PlayersEvents(Shape):
    """The section `events` of a player's state."""

    ids: Items[str]


class Listing(Shape):
    listed: Items[StoredHeader]
    own: Items[StoredHeader]


class StoredSeries(Shape):
    name: str
    totals: Items[Json[dict[str, Total]]]
    players: dict[str, Player]
    events: Items[StoredHeader]


class FreePlayers(Shape):
    free_ms: dict[str, int]
    active: int


class UnsettledRun(Shape):
    player: str
    race: str
    game: str
    score: int
    time_ms: int
    outcome: str | None = None


class UnsettledRuns(Shape):
    runs: Items[UnsettledRun]
    #: Those that the node didn't know to be settled.
    settled: Items[Json[CountedRun]]
    starts_at: int
