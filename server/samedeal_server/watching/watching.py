"""The requests to list races and to watch one. A connection watches one thing at a time."""

import asyncio
from typing import Protocol

from samedeal_protocol import messages as m
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles, notified
from samedeal_server.races import views
from samedeal_server.races.shapes import RaceState
from samedeal_server.races.subscriber import Subscribers
from samedeal_server.refusals import known_game
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store

from .watcher import Watcher

_PAGE = 20
# An open table's watchers read whole logs, so its moves are shown in batches.
_TABLE_S = 0.1


class Watch(Protocol):
    """A connection's watching of something, such as a race or a room."""

    def leave(self) -> None: ...


class _Listed(Shape):
    total: int
    races: Items[RaceState]


class Watching(Feature):
    def __init__(self, store: Store, subscribers: Subscribers) -> None:
        self._store = store
        self._subscribers = subscribers
        self._watches: dict[Connection, Watch] = {}
        self._tables_due: set[str] = set()

    @handles(m.ListRaces, access=Access.VISITORS, costly=True)
    async def list_races(self, connection: Connection, ask: m.ListRaces) -> m.Races:
        game = None if ask.game is None else known_game(ask.game).id
        listed = await self._store.fetch(
            _Listed, "watching.listing.read_races", game=game, limit=ask.limit or _PAGE
        )
        races = [m.ListedRace(**views.header(race), scores=_scores(race)) for race in listed.races]
        return m.Races(ref=ask.ref, total=listed.total, races=races)

    @handles(m.Watch, access=Access.VISITORS, costly=True)
    async def watch(self, connection: Connection, ask: m.Watch) -> None:
        watcher = Watcher(self._subscribers, connection, ask.race)
        try:
            state, record = await watcher.read()
        except BaseException:
            watcher.leave()
            raise
        self.switch_to(connection, watcher)
        watcher.show(state, record, ask.ref)

    @handles(m.Unwatch, access=Access.VISITORS)
    async def unwatch(self, connection: Connection, ask: m.Unwatch) -> m.Unwatched:
        self._stop(connection)
        return m.Unwatched(ref=ask.ref)

    def switch_to(self, connection: Connection, watch: Watch) -> None:
        self._stop(connection)
        self._watches[connection] = watch

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        self._stop(connection)

    def _stop(self, connection: Connection) -> None:
        if watch := self._watches.pop(connection, None):
            watch.leave()

    @notified("table")
    def table_changed(self, race: str) -> None:
        if race not in self._tables_due:
            self._tables_due.add(race)
            asyncio.get_running_loop().call_later(_TABLE_S, self._show_table, race)

    def _show_table(self, race: str) -> None:
        self._tables_due.discard(race)
        for subscriber in self._subscribers.of(race):
            if isinstance(subscriber, Watcher):
                subscriber.refresh_soon()


def _scores(race: RaceState) -> dict[str, int]:
    scores = {player: run.score for player, run in race.runs.items()}
    if race.ghost:
        taken = race.ghost.steps_by(race.ghost_clock_ms)
        scores[race.ghost.player.id] = race.ghost.steps[taken - 1].score
    return scores
