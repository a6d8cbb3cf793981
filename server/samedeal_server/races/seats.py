"""Each connection's seats: giving it those that it has in the store, and passing requests on."""

import asyncio
import itertools
import time
from dataclasses import dataclass, field

from samedeal_protocol import messages as m
from samedeal_protocol.messages.fields import Ref
from samedeal_server import metrics
from samedeal_server.connection import Connection
from samedeal_server.feature import Feature, handles
from samedeal_server.players.shapes import PlayerState

from .seat import Seat
from .shapes import PlayersRaces
from .stages import Stage
from .subscriber import Subscribers


@dataclass(slots=True)
class _Held:
    seats: dict[str, Seat] = field(default_factory=dict)
    #: The player's latest race, as far as this connection has been told.
    latest: str | None = None


class Seats(Feature):
    def __init__(self, subscribers: Subscribers) -> None:
        self._subscribers = subscribers
        self._held: dict[Connection, _Held] = {}
        self._moves = itertools.count()
        self._uncounted = 0

    @handles(m.Move, m.Undo)
    async def move(self, connection: Connection, ask: m.Move | m.Undo) -> None:
        timed_from = None if next(self._moves) % metrics.ACK_SAMPLE else time.monotonic()
        await self._asked_about(connection, ask.race).move(ask)
        if not self._uncounted:
            asyncio.get_running_loop().call_soon(self._count_moves)
        self._uncounted += 1
        if timed_from:
            metrics.ACK_SECONDS.observe(time.monotonic() - timed_from)

    def _count_moves(self) -> None:
        """Once for a whole batch, since a metric takes a lock."""
        metrics.MOVES.inc(self._uncounted)
        self._uncounted = 0

    @handles(m.Sync)
    async def sync(self, connection: Connection, ask: m.Sync) -> None:
        await self._asked_about(connection, ask.race).sync(ask.ref)

    @handles(m.Stop)
    async def stop(self, connection: Connection, ask: m.Stop) -> m.Progress:
        return await self._asked_about(connection, ask.race).stop(ask.ref)

    @handles(m.GetHint, costly=True)
    async def get_hint(self, connection: Connection, ask: m.GetHint) -> m.Hint:
        return await self._asked_about(connection, ask.race).hint(ask.ref)

    async def begin(self, connection: Connection, race: str, ref: Ref | None) -> None:
        """Answer a request that has just seated its player in this race."""
        seat = self._add(connection, race, Stage.SEATED)
        self._held[connection].latest = race
        seat.announce(await seat.read(), ref)

    async def catch_up(self, connection: Connection, state: PlayerState, arriving: bool) -> None:
        stored = state.section("races", PlayersRaces)
        assert stored is not None
        races = stored.unsettled[::-1]
        is_news = stored.latest != self.latest(connection) and stored.latest_ended_lately
        if is_news and stored.latest and stored.latest not in races:
            races.append(stored.latest)
        stage = Stage.RESUMED if arriving else Stage.SEATED
        new = [self._add(connection, r, stage) for r in races if not self.find(connection, r)]
        self._held.setdefault(connection, _Held()).latest = stored.latest
        for seat in new:
            await seat.refresh()

    def latest(self, connection: Connection) -> str | None:
        """The player's latest race, as far as this connection has been told."""
        held = self._held.get(connection)
        return held.latest if held else None

    def find(self, connection: Connection, race: str) -> Seat | None:
        held = self._held.get(connection)
        seat = held.seats.get(race) if held else None
        return seat if seat and seat.active else None

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        for seat in self._held.pop(connection, _Held()).seats.values():
            seat.leave()

    def _asked_about(self, connection: Connection, race: str) -> Seat:
        return self.find(connection, race) or self._add(connection, race, Stage.ASKED_ABOUT)

    def _add(self, connection: Connection, race: str, stage: Stage) -> Seat:
        held = self._held.setdefault(connection, _Held())
        held.seats = {other: seat for other, seat in held.seats.items() if seat.active}
        seat = held.seats[race] = Seat(self._subscribers, connection, race, stage)
        return seat
