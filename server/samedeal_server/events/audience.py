"""Pushing an event to those on this node who are in it, organise it or watch it.

The node reads an event once for all of them, and encodes what they share once.
"""

import asyncio
from dataclasses import dataclass, field
from functools import partial

from samedeal_protocol import messages as m
from samedeal_protocol.messages.events import PUSHED_STANDINGS
from samedeal_server.background import Background
from samedeal_server.connection import Broadcast, Connection
from samedeal_server.feature import Feature, Task, notified
from samedeal_server.players.shapes import PlayerState
from samedeal_server.races.replayer import Replayer
from samedeal_server.storage.store import Store
from samedeal_server.watching.view import in_turns, rest_s

from .live import LiveView
from .shapes import PlayersEvents
from .standings import EventReader, Standings

_PUSH_EVERY_S = 0.2
_LIVE_EVERY_S = 1.0


@dataclass(slots=True)
class _Audience:
    live: LiveView
    members: set[Connection] = field(default_factory=set)
    watchers: set[Connection] = field(default_factory=set)
    #: A hash of the frame that each was last pushed.
    sent: dict[Connection, int] = field(default_factory=dict)
    changed: bool = False
    #: Whether the last push left out someone who was behind.
    skipped: bool = False
    latest: Standings | None = None


@dataclass(slots=True)
class EventWatch:
    audiences: "Audiences"
    event: str
    connection: Connection

    def leave(self) -> None:
        self.audiences.stop_watching(self.event, self.connection)


class Audiences(Feature):
    def __init__(
        self, store: Store, background: Background, replayer: Replayer, reader: EventReader
    ) -> None:
        self._store = store
        self._background = background
        self._replayer = replayer
        self._reader = reader
        self._by_event: dict[str, _Audience] = {}
        self._events_of: dict[Connection, set[str]] = {}

    def tasks(self) -> list[Task]:
        return [self._keep_watchers_current()]

    async def catch_up(self, connection: Connection, state: PlayerState, arriving: bool) -> None:
        stored = state.section("events", PlayersEvents)
        assert stored is not None
        for id in set(stored.ids) - self._events_of.get(connection, set()):
            self._events_of.setdefault(connection, set()).add(id)
            self._audience(id).members.add(connection)
            self.event_changed(id)

    def start_watching(self, id: str, connection: Connection) -> None:
        self._audience(id).watchers.add(connection)
        self.event_changed(id)

    def stop_watching(self, id: str, connection: Connection) -> None:
        self._by_event[id].watchers.discard(connection)
        self._tidy(id, connection)

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        for id in list(self._events_of.get(connection, ())):
            self._drop_member(id, connection)

    def recover(self) -> None:
        self._reader.forget()
        for id, audience in self._by_event.items():
            audience.live.forget()
            self.event_changed(id)

    @notified("event")
    def event_changed(self, id: str) -> None:
        if audience := self._by_event.get(id):
            audience.changed = True
            self._background.start(f"push_event:{id}", lambda: self._push_changes(id))

    async def _push_changes(self, id: str) -> None:
        while (audience := self._by_event.get(id)) and audience.changed:
            audience.changed = False
            while not (standings := await self._reader.read(id)).event.subscribed:
                await self._store.call("events.state.subscribe", event=id)
            await self._push(id, audience, standings)
            await asyncio.sleep(max(_PUSH_EVERY_S, rest_s(len(audience.sent))))

    async def _push(self, id: str, audience: _Audience, standings: Standings) -> None:
        audience.latest, audience.skipped, event = standings, False, standings.event
        shared = m.encode(standings.message(PUSHED_STANDINGS))
        to_all, everyone = Broadcast([shared]), audience.members | audience.watchers
        lines = {connection: standings.own(connection.asker) for connection in everyone}
        async for connection in in_turns(everyone):
            if not (connection in audience.members or connection in audience.watchers):
                continue
            if connection.is_behind:
                audience.skipped = True
                continue
            own = lines[connection]
            frame = (
                b'%b,"own":%b}' % (shared[:-1], own.model_dump_json().encode()) if own else shared
            )
            if audience.sent.get(connection) != hash(frame):
                audience.sent[connection] = hash(frame)
                connection.broadcast(Broadcast([frame]) if own else to_all)
            if connection in audience.members:
                organises = event.organiser and event.organiser.id == connection.player_id
                if event.state == "finished" or not (own or organises):
                    self._drop_member(id, connection)

    async def _keep_watchers_current(self) -> None:
        while True:
            await asyncio.sleep(_LIVE_EVERY_S)
            for id, audience in self._by_event.items():
                if audience.skipped:
                    self.event_changed(id)
                if audience.watchers:
                    self._background.start(f"push_live:{id}", partial(_push_live, audience))

    def _audience(self, id: str) -> _Audience:
        return self._by_event.setdefault(id, _Audience(LiveView(self._store, self._replayer)))

    def _drop_member(self, id: str, connection: Connection) -> None:
        self._by_event[id].members.discard(connection)
        self._events_of[connection].discard(id)
        if not self._events_of[connection]:
            del self._events_of[connection]
        self._tidy(id, connection)

    def _tidy(self, id: str, connection: Connection) -> None:
        audience = self._by_event[id]
        audience.sent.pop(connection, None)
        if not (audience.members or audience.watchers):
            del self._by_event[id]


async def _push_live(audience: _Audience) -> None:
    if audience.latest and audience.latest.event.racing:
        live = Broadcast([m.encode(await audience.live.read(audience.latest))])
        async for connection in in_turns(audience.watchers):
            if connection in audience.watchers and not connection.is_behind:
                connection.broadcast(live)
