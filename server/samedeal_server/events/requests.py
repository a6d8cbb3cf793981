"""The requests about events."""

from contextlib import suppress
from typing import Any

from samedeal_protocol import messages as m
from samedeal_protocol.messages.events import PUSHED_STANDINGS
from samedeal_server.connection import Connection
from samedeal_server.deals.solver import REQUEST_PATIENCE_S
from samedeal_server.feature import Access, Feature, handles
from samedeal_server.players.quotas import Quota, Quotas
from samedeal_server.races.offered_games import OfferedGames
from samedeal_server.rates import AddressLimit, Rate
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store
from samedeal_server.watching.watching import Watching

from . import creating
from .audience import Audiences, EventWatch
from .director import Director
from .shapes import Listing, StoredSeries
from .spreadsheet import standings_csv
from .standings import EventReader, header, season_table

NEW_EVENTS = Quota("events", "new events", per_address=Rate(20, 1 / 60))


class EventChanges(Feature):
    """What organisers and players do."""

    def __init__(
        self,
        store: Store,
        games: OfferedGames,
        reader: EventReader,
        director: Director,
        quotas: Quotas,
        wrong_codes: AddressLimit,
    ) -> None:
        self._store = store
        self._games = games
        self._reader = reader
        self._director = director
        self._quotas = quotas
        self._wrong_codes = wrong_codes

    @handles(m.CreateEvent, costly=True)
    async def create(self, connection: Connection, ask: m.CreateEvent) -> m.EventInfo:
        assert connection.player is not None
        for game in ask.games:
            self._games.get(game)
        terms = creating.terms_of(ask, connection.player.bot, self._store.now())
        await self._quotas.take(NEW_EVENTS, connection.address)
        try:
            id = await creating.create(self._store, terms, **connection.caller)
        except Refusal:
            await self._quotas.give_back(NEW_EVENTS, connection.address)
            raise
        return await _shown(self._reader, id, connection, ask)

    @handles(m.JoinEvent, costly=True)
    async def join(self, connection: Connection, ask: m.JoinEvent) -> m.EventInfo:
        return await self._change(connection, ask, "events.entrants.join", event=ask.code)

    @handles(m.LeaveEvent, costly=True)
    async def leave(self, connection: Connection, ask: m.LeaveEvent) -> m.EventInfo:
        return await self._change(connection, ask, "events.entrants.leave", event=ask.event)

    @handles(m.StartEvent, costly=True)
    async def start(self, connection: Connection, ask: m.StartEvent) -> m.EventInfo:
        id = await self._run(connection, "events.organising.start", event=ask.event)
        # The event is due now, so if this doesn't deal, a later try does.
        with suppress(Refusal):
            await self._director.advance(id, REQUEST_PATIENCE_S)
        return await _shown(self._reader, id, connection, ask)

    @handles(m.EndRound, costly=True)
    async def end_round(self, connection: Connection, ask: m.EndRound) -> m.EventInfo:
        return await self._change(connection, ask, "events.organising.end_round", event=ask.event)

    @handles(m.RemoveEntrant, costly=True)
    async def remove(self, connection: Connection, ask: m.RemoveEntrant) -> m.EventInfo:
        script = "events.organising.remove"
        return await self._change(connection, ask, script, event=ask.event, entrant=ask.player)

    @handles(m.CancelEvent, costly=True)
    async def cancel(self, connection: Connection, ask: m.CancelEvent) -> m.EventInfo:
        script, keep_s = "events.organising.cancel", self._director.keep_s
        return await self._change(connection, ask, script, event=ask.event, keep_s=keep_s)

    async def _change(
        self, connection: Connection, ask: m.Message, script: str, **args: Any
    ) -> m.EventInfo:
        id = await self._run(connection, script, **args)
        return await _shown(self._reader, id, connection, ask)

    async def _run(self, connection: Connection, script: str, **args: Any) -> str:
        with self._wrong_codes.counting_misses(connection.address):
            return str((await self._store.call(script, **connection.caller, **args))["event"])


class EventLookups(Feature):
    """What anyone with an event's code can see."""

    def __init__(
        self,
        store: Store,
        reader: EventReader,
        audiences: Audiences,
        watching: Watching,
        wrong_codes: AddressLimit,
    ) -> None:
        self._store = store
        self._reader = reader
        self._audiences = audiences
        self._watching = watching
        self._wrong_codes = wrong_codes

    @handles(m.GetEvent, access=Access.VISITORS, costly=True)
    async def get_event(self, connection: Connection, ask: m.GetEvent) -> m.EventInfo:
        standings = await self._reader.read(await self._find(connection, ask.event))
        return standings.message(ref=ask.ref, own=standings.own(connection.asker))

    @handles(m.WatchEvent, access=Access.VISITORS, costly=True)
    async def watch(self, connection: Connection, ask: m.WatchEvent) -> m.EventInfo:
        id = await self._find(connection, ask.event)
        shown = await _shown(self._reader, id, connection, ask)
        self._watching.switch_to(connection, EventWatch(self._audiences, id, connection))
        self._audiences.start_watching(id, connection)
        return shown

    @handles(m.GetEventResults, access=Access.VISITORS, costly=True)
    async def get_results(self, connection: Connection, ask: m.GetEventResults) -> m.EventResults:
        return (await self._reader.read(await self._find(connection, ask.event))).results(ask)

    @handles(m.GetSeries, access=Access.VISITORS, costly=True)
    async def get_series(self, connection: Connection, ask: m.GetSeries) -> m.Series:
        series = await self._read_series(await self._find(connection, ask.event))
        events = sorted(series.events, key=lambda event: event.starts_at or 0, reverse=True)
        return m.Series(
            ref=ask.ref,
            series=series.name,
            events=[m.EventHeader(**header(event)) for event in events],
            standings=season_table(series),
        )

    @handles(m.GetEventCsv, access=Access.VISITORS, costly=True)
    async def get_csv(self, connection: Connection, ask: m.GetEventCsv) -> m.EventCsv:
        id = await self._find(connection, ask.event)
        if ask.series:
            text = standings_csv(season_table(await self._read_series(id), most=None))
        else:
            standings = await self._reader.read(id)
            text = standings_csv(standings.message().standings, standings.event.counted)
        return m.EventCsv(ref=ask.ref, text=text)

    @handles(m.ListEvents, access=Access.VISITORS, costly=True)
    async def list_events(self, connection: Connection, ask: m.ListEvents) -> m.Events:
        asker = connection.asker
        found = await self._store.fetch(
            Listing, "events.state.read_list", player=asker and asker.id
        )
        return m.Events(
            ref=ask.ref,
            events=[m.EventHeader(**header(event)) for event in found.listed],
            own=[m.EventHeader(**header(event)) for event in found.own],
        )

    async def _find(self, connection: Connection, id_or_code: str) -> str:
        with self._wrong_codes.counting_misses(connection.address):
            return str((await self._store.call("events.state.read_id", event=id_or_code))["event"])

    async def _read_series(self, id: str) -> StoredSeries:
        return await self._store.fetch(StoredSeries, "events.state.read_series", event=id)


async def _shown(
    reader: EventReader, id: str, connection: Connection, ask: m.Message
) -> m.EventInfo:
    standings = await reader.read(id)
    return standings.message(PUSHED_STANDINGS, ref=ask.ref, own=standings.own(connection.asker))
