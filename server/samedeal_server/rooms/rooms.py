"""Making, joining and starting rooms, and keeping their members up to date."""

from typing import NamedTuple

from samedeal_protocol import messages as m
from samedeal_protocol.games import GAMES, get_game
from samedeal_protocol.messages.fields import Ref
from samedeal_server.background import Background
from samedeal_server.connection import Connection
from samedeal_server.feature import Feature, handles
from samedeal_server.ids import new_code
from samedeal_server.players.shapes import PlayerState
from samedeal_server.races.dealer import Dealer, make_plan
from samedeal_server.rates import AddressLimit
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

from .shapes import Removal, RoomState

_SEATS = 2


class _Sent(NamedTuple):
    """A room as a connection was last sent it. The frame takes far less memory than the model."""

    code: str
    frame: bytes


class Rooms(Feature):
    def __init__(
        self, store: Store, dealer: Dealer, background: Background, wrong_codes: AddressLimit
    ) -> None:
        self._store = store
        self._dealer = dealer
        self._background = background
        self._wrong_codes = wrong_codes
        self._sent: dict[Connection, _Sent] = {}

    @handles(m.CreateRoom)
    async def create(self, connection: Connection, ask: m.CreateRoom) -> None:
        game = self._dealer.games.get(ask.game)
        settings = {
            "game": game.id,
            "seats": ask.seats or _SEATS,
            "time_limit_s": ask.time_limit_s or game.time_limit_s,
            "seed": ask.seed,
            "open_table": ask.open_table,
            "host_sits_out": ask.host_plays is False,
        }
        while True:
            try:
                return await self._change(
                    connection,
                    ask.ref,
                    "rooms.requests.create",
                    code=new_code(),
                    room=settings,
                    yields=ask.yields,
                )
            except Refusal as refusal:
                # Stale means that the code is taken.
                if not refusal.is_stale:
                    raise

    @handles(m.JoinRoom)
    async def join(self, connection: Connection, ask: m.JoinRoom) -> None:
        with self._wrong_codes.counting_misses(connection.address):
            await self._change(
                connection, ask.ref, "rooms.requests.join", code=ask.code, yields=ask.yields
            )

    @handles(m.StartRoom)
    async def start(self, connection: Connection, ask: m.StartRoom) -> None:
        await self._change(connection, ask.ref, "rooms.hosting.start")

    @handles(m.SetReady)
    async def set_ready(self, connection: Connection, ask: m.SetReady) -> None:
        await self._change(connection, ask.ref, "rooms.requests.set_ready", ready=ask.ready)

    @handles(m.ChangeRoom)
    async def change_terms(self, connection: Connection, ask: m.ChangeRoom) -> None:
        terms = ask.model_dump(exclude={"type", "ref"})
        if ask.game is not None:
            terms["usual_limit_s"] = self._dealer.games.get(ask.game).time_limit_s
        await self._change(connection, ask.ref, "rooms.hosting.change", **terms)

    @handles(m.RemoveMember)
    async def remove(self, connection: Connection, ask: m.RemoveMember) -> None:
        await self._change(
            connection, ask.ref, "rooms.hosting.remove", member=ask.player, bar=ask.bar
        )

    @handles(m.EndRoomRace)
    async def end_race(self, connection: Connection, ask: m.EndRoomRace) -> None:
        await self._change(connection, ask.ref, "rooms.hosting.end_race")

    @handles(m.LeaveRoom)
    async def leave(self, connection: Connection, ask: m.LeaveRoom) -> m.LeftRoom:
        await self._store.call("rooms.requests.leave", **connection.caller)
        self._sent.pop(connection, None)
        return m.LeftRoom(ref=ask.ref)

    async def catch_up_before_races(
        self, connection: Connection, state: PlayerState, arriving: bool
    ) -> None:
        """A member sees the room fill before its race starts."""
        if not arriving:
            self._catch_up(connection, state)

    async def catch_up_after_races(
        self, connection: Connection, state: PlayerState, arriving: bool
    ) -> None:
        """After `welcome`, the races come first."""
        if arriving:
            self._catch_up(connection, state)

    def _catch_up(self, connection: Connection, state: PlayerState) -> None:
        room, sent = state.section("room", RoomState), self._sent.get(connection)
        if room is None:
            if sent:
                del self._sent[connection]
                removed = state.section("removal", Removal) == Removal(code=sent.code)
                connection.send(m.LeftRoom(reason="removed" if removed else None))
            return
        if (now := _Sent(room.code, m.encode(m.Room(**room.shown())))) != sent:
            self._sent[connection] = now
            connection.send_frame(now.frame)
        self._deal_if_starting(room)

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        self._sent.pop(connection, None)

    async def _change(
        self, connection: Connection, ref: Ref | None, script: str, **args: object
    ) -> None:
        """Run a member's script, and answer with the room that it returns."""
        room = await self._store.fetch(RoomState, script, **connection.caller, **args)
        shown = m.Room(**room.shown())
        self._sent[connection] = _Sent(room.code, m.encode(shown))
        connection.send(shown.model_copy(update={"ref": ref}))
        self._deal_if_starting(room)

    def _deal_if_starting(self, room: RoomState) -> None:
        if room.starting and room.game in GAMES:
            name = f"room:{room.code}:{room.latest}:{room.changes}"
            self._background.start(name, lambda: self._deal(room))

    async def _deal(self, room: RoomState) -> None:
        game = get_game(room.game)
        async with self._dealer.deal(game, room.seed) as deal:
            plan = make_plan(game, "room", deal, room.time_limit_s, open_table=room.open_table)
            await self._dealer.seat(
                "rooms.requests.seat", plan, code=room.code, after=room.latest, changes=room.changes
            )
