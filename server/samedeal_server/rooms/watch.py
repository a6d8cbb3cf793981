"""Watching a room, and each race in it."""

from samedeal_protocol import messages as m
from samedeal_protocol.messages.fields import Ref
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, handles, notified
from samedeal_server.races.subscriber import Subscribers
from samedeal_server.rates import AddressLimit
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store
from samedeal_server.watching.watcher import Watcher
from samedeal_server.watching.watching import Watching

from .shapes import RoomState


class RoomWatching(Feature):
    def __init__(
        self, store: Store, subscribers: Subscribers, watching: Watching, wrong_codes: AddressLimit
    ) -> None:
        self.subscribers = subscribers
        self.by_code: dict[str, set[_RoomWatch]] = {}
        self._store = store
        self._watching = watching
        self._wrong_codes = wrong_codes

    @handles(m.WatchRoom, access=Access.VISITORS, costly=True)
    async def watch(self, connection: Connection, ask: m.WatchRoom) -> None:
        with self._wrong_codes.counting_misses(connection.address):
            room = await self.read(ask.code)
        watch = _RoomWatch(self, connection, ask.code)
        self._watching.switch_to(connection, watch)
        watch.show(room, ask.ref, ended_too=bool(ask.latest))
        # A notification may have come before this watch was there to get it.
        connection.update_soon(watch.refresh)

    async def read(self, code: str) -> RoomState:
        room = await self._store.fetch_shared(RoomState, "rooms.state.read_room", code=code)
        if room.subscribed:
            return room
        return await self._store.fetch_shared(RoomState, "rooms.state.subscribe", code=code)

    @notified("room")
    def room_changed(self, code: str) -> None:
        for watch in self.by_code.get(code, ()):
            watch.connection.update_soon(watch.refresh)

    def recover(self) -> None:
        for code in self.by_code:
            self.room_changed(code)


class _RoomWatch:
    __slots__ = ("_all", "_code", "_latest", "_sent", "_watchers", "connection")

    def __init__(self, all: RoomWatching, connection: Connection, code: str) -> None:
        self.connection = connection
        self._all = all
        self._code = code
        self._sent: m.WatchingRoom | None = None
        self._latest: str | None = None
        # A room's next race can start before the end of the last has been sent.
        self._watchers: list[Watcher] = []
        all.by_code.setdefault(code, set()).add(self)

    def leave(self) -> None:
        for watcher in self._watchers:
            watcher.leave()
        self._leave_room()

    async def refresh(self) -> None:
        if self not in self._all.by_code.get(self._code, ()):
            return
        try:
            self.show(await self._all.read(self._code))
        except Refusal:
            self._leave_room()
            self.connection.send(m.RoomClosed(code=self._code))

    def show(self, room: RoomState, ref: Ref | None = None, ended_too: bool = True) -> None:
        shown = m.WatchingRoom(**room.shown())
        # After the first look, a race that began and ended between two reads is shown too.
        race = room.latest if ended_too else room.live
        if shown != self._sent:
            self.connection.send(shown.model_copy(update={"ref": ref}))
            self._sent = shown
        if race and race != self._latest:
            self._watchers = [watcher for watcher in self._watchers if watcher.active]
            self._watchers.append(Watcher(self._all.subscribers, self.connection, race))
            self._watchers[-1].refresh_soon()
        self._latest = room.latest

    def _leave_room(self) -> None:
        others = self._all.by_code.get(self._code, set())
        others.discard(self)
        if not others:
            self._all.by_code.pop(self._code, None)
