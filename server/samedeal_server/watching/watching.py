"""The requests to list races and to watch one. A connection watches one thing at a time."""

from typing import Protocol

from pydantic import OnErrorOmit

from samedeal_protocol import messages as m
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.races import views
from samedeal_server.races.shapes import RaceState
from samedeal_server.refusals import known_game
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store

from .race_view import RaceViews
from .view import Watcher

_PAGE = 20


class Watch(Protocol):
    """A connection's watching of something, such as a race or a room."""

    def leave(self) -> None: ...


class _Listed(Shape):
    total: int
    races: Items[OnErrorOmit[RaceState]]


class Watching(Feature):
    def __init__(self, store: Store, races: RaceViews) -> None:
        self._store = store
        self._races = races
        self._watches: dict[Connection, Watch] = {}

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
        view = self._races.of(ask.race)
        watcher = Watcher(view, connection)
        await view.admit(watcher)
        self.switch_to(connection, watcher)
        view.answer(watcher, ask.ref)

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


def _scores(race: RaceState) -> dict[str, int]:
    return {player: score for player, (score, _) in views.scores(race).items()}
