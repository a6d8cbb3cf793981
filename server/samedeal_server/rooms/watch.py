"""Watching a room, and each race in it."""

from samedeal_protocol import messages as m
from samedeal_server.background import Background
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles, notified
from samedeal_server.rates import AddressLimit
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store
from samedeal_server.watching.race_view import RaceViews
from samedeal_server.watching.view import View, Watcher
from samedeal_server.watching.watching import Watching

from .shapes import RoomState


class RoomWatching(Feature):
    def __init__(
        self,
        store: Store,
        background: Background,
        races: RaceViews,
        watching: Watching,
        wrong_codes: AddressLimit,
    ) -> None:
        self._store = store
        self._background = background
        self._races = races
        self._watching = watching
        self._wrong_codes = wrong_codes
        self._views: dict[str, _RoomView] = {}

    @handles(m.WatchRoom, access=Access.VISITORS, costly=True)
    async def watch(self, connection: Connection, ask: m.WatchRoom) -> None:
        with self._wrong_codes.counting_misses(connection.address):
            view = self._views.get(ask.code)
            view = view or _RoomView(self._store, self._background, self._views, ask.code)
            watcher = _RoomWatcher(view, connection, self._races)
            await view.admit(watcher)
        self._watching.switch_to(connection, watcher)
        connection.send(m.WatchingRoom(ref=ask.ref, **view.room.shown()))
        if not (ask.latest or view.room.live):
            watcher.latest = view.room.latest
        view.begin(watcher, view.room_version)

    @notified("room")
    def room_changed(self, code: str) -> None:
        if view := self._views.get(code):
            view.refresh_soon()

    def recover(self) -> None:
        for view in self._views.values():
            view.refresh_soon()


class _RoomView(View):
    def __init__(
        self, store: Store, background: Background, all: dict[str, "_RoomView"], code: str
    ) -> None:
        super().__init__(background)
        #: As last read, and the view's version then.
        self.room: RoomState
        self.room_version = 0
        self._store = store
        self._all = all
        self._code = code
        all[code] = self

    async def _read(self, asker: Connection | None) -> None:
        room = await self._store.fetch(RoomState, "rooms.state.read_room", code=self._code)
        if not room.subscribed:
            room = await self._store.fetch(RoomState, "rooms.state.subscribe", code=self._code)
        self._put("room", m.encode(m.WatchingRoom(**room.shown())))
        self.room, self.room_version = room, self.version

    def _lost(self, refusal: Refusal) -> None:
        if self.room_version:
            self._put("closed", m.encode(m.RoomClosed(code=self._code)))
            self.ended = True
            self._close()

    def _close(self) -> None:
        if self._all.get(self._code) is self:
            del self._all[self._code]


class _RoomWatcher(Watcher):
    __slots__ = ("_in_races", "_races", "latest")

    view: _RoomView

    def __init__(self, view: _RoomView, connection: Connection, races: RaceViews) -> None:
        super().__init__(view, connection)
        #: The room's latest race that it has been shown, or needn't be.
        self.latest: str | None = None
        self._races = races
        # A room's next race can start before the end of the last has been sent.
        self._in_races: list[Watcher] = []

    def caught_up(self) -> None:
        if (race := self.view.room.latest) and race != self.latest:
            self.latest, view = race, self._races.of(race)
            self._in_races.append(Watcher(view, self.connection, seen=0))
            if len(self._in_races) > 2:
                self._in_races.pop(0).leave()
            view.push_soon()

    def leave(self) -> None:
        super().leave()
        for watcher in self._in_races:
            watcher.leave()
