"""A player on one connection: what they ask for, and keeping them up to date.

A first join, a resume and a gap in the hints all take one path: read what is stored of the player,
and send what the connection lacks.
"""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from samedeal_protocol import messages as m
from samedeal_protocol.messages.fields import Ref
from samedeal_server.storage.link import Refused, Unavailable
from samedeal_server.storage.state import Greeted, PlayerState, RoomState
from samedeal_server.storage.store import Caller

from . import pairing, views
from .line import Line
from .names import new_code
from .ratings import Strength
from .refusals import Refusal, known_game
from .seat import Seat

if TYPE_CHECKING:
    from .hall import Hall

SEATS = 2


class Visit:
    __slots__ = (
        "_hall",
        "_latest",
        "_line",
        "_offers",
        "_queued",
        "_room",
        "_since",
        "caller",
        "player",
        "seats",
    )

    def __init__(self, hall: "Hall", line: Line, conn: str, greeted: Greeted) -> None:
        self.player = greeted.player
        self.caller = Caller(greeted.player.id, conn)
        self.seats: dict[str, Seat] = {}
        self._hall = hall
        self._line = line
        self._since = greeted.since
        # What the client has been told.
        self._latest: str | None = None
        self._queued: str | None = None
        self._room: m.Room | None = None
        self._offers: list[str] = []

    def leave(self) -> None:
        for seat in self.seats.values():
            seat.leave()
        self.seats.clear()
        self._wait_for(None)

    # Keeping up

    def poke(self) -> None:
        self._line.later(self.refresh)

    async def refresh(self) -> None:
        await self.catch_up(await self._hall.store.player(self.player.id))

    async def catch_up(self, state: PlayerState, arriving: bool = False) -> None:
        if state.conn != self.caller.conn:
            self._dismiss(state)
            return
        if self._queued and not state.queue and state.latest == self._latest:
            self._line.close(m.CloseCode.RESTARTING, "the store has lost your place in the queue")
            return
        self._wait_for(state.queued_for)
        if not arriving:
            self._show_room(state.room)
        await self._take_seats(state, arriving)
        self._show_room(state.room)
        if state.room and state.room.starting:
            self._hall.start_room(state.room)
        if state.rematch:
            self._show_offers(state.rematch.race, state.rematch.offers)
            if state.rematch.agreed:
                self._hall.start_rematch(state.rematch)

    def _dismiss(self, state: PlayerState) -> None:
        if state.banned:
            self._line.close(m.CloseCode.BANNED, "banned")
        elif state.since > self._since:
            self._line.close(m.CloseCode.REPLACED, "a newer connection has taken over")
        else:
            # This node's lease ran out, or a failover lost the hello.
            self._line.close(m.CloseCode.RESTARTING, "the store has lost this connection")

    async def _take_seats(self, state: PlayerState, arriving: bool) -> None:
        races = state.unsettled[::-1]
        missed = state.latest != self._latest and state.latest_is_recent
        if missed and state.latest and state.latest not in races:
            races.append(state.latest)
        new = [self._new_seat(race, arriving) for race in races if not self._seated(race)]
        self._note_latest(state.latest)
        for seat in new:
            await seat.refresh()

    def _note_latest(self, race: str | None) -> None:
        if race != self._latest:
            self._latest, self._offers = race, []

    def _seated(self, race: str) -> Seat | None:
        seat = self.seats.get(race)
        return seat if seat and seat.active else None

    def _new_seat(self, race: str, resumed: bool) -> Seat:
        self.seats = {race: seat for race, seat in self.seats.items() if seat.active}
        seat = self.seats[race] = Seat(self._hall, self._line, race, self.caller, resumed)
        return seat

    def _wait_for(self, game: str | None) -> None:
        if self._queued and self._queued != game:
            self._hall.matchmakers[self._queued].discard(self.caller)
        if game:
            self._hall.matchmakers[game].add(self.caller)
        self._queued = game

    def _show_room(self, room: RoomState | None) -> None:
        if room is None:
            if self._room:
                self._line.send(m.LeftRoom())
            self._room = None
            return
        shown = m.Room(**views.room(room))
        # Those who are in a room's race hear of it through `race_start`.
        racing = room.live is not None and self._room is not None and self._room.race is None
        if shown.model_copy(update={"race": None} if racing else {}) != self._room:
            self._answer_room(room, None)

    def _answer_room(self, room: RoomState, ref: Ref | None) -> None:
        self._room = m.Room(**views.room(room))
        self._line.send(self._room.model_copy(update={"ref": ref}))
        if room.starting:
            self._hall.start_room(room)

    def _show_offers(self, race: str, offers: list[str]) -> None:
        if offers != self._offers:
            self._offers = offers
            self._line.send(m.RematchOffer(race=race, players=offers))

    # Requests about a run

    async def with_seat(self, race: str, act: Callable[[Seat], Awaitable[None]]) -> None:
        seat = self._seated(race) or self._new_seat(race, resumed=True)
        try:
            await act(seat)
        except Refused as refused:
            if refused.reason not in ("no_race", "not_your_race"):
                raise
            seat.leave()
            raise Refused("not_your_race") from None
        except Unavailable:
            # It may be no race of theirs. If it is, the recovery seats them again.
            if seat.told is None and seat.resumed:
                seat.leave()
            raise

    # Requests that start a race at once

    async def daily(self, ask: m.Daily) -> None:
        game = known_game(ask.game)
        try:
            await self._begin(self._hall.dealer.daily(self.caller, game), ask.ref)
        except Refused as refused:
            if refused.reason not in ("already_played", "running"):
                raise
            # An attempt that began yesterday resumes too.
            seat = self._seated(refused.facts["race"])
            state = await seat.read() if seat else None
            own = state and state.runs.get(self.player.id)
            if not (seat and state and own) or own.outcome:
                raise
            if (state.mode, state.game) != ("daily", game.id):
                raise
            seat.announce(state, ask.ref)
            seat.show(state)

    async def past_daily(self, ask: m.PastDaily) -> None:
        dealer, game = self._hall.dealer, known_game(ask.game)
        await self._begin(dealer.past_daily(self.caller, game, ask.date), ask.ref)

    async def practice(self, ask: m.Practice) -> None:
        dealer, game = self._hall.dealer, known_game(ask.game)
        await self._begin(dealer.practice(self.caller, game, ask.seed), ask.ref)

    async def race_house(self, ask: m.RaceHouse) -> None:
        dealer, game = self._hall.dealer, known_game(ask.game)
        await self._begin(dealer.house(self.caller, game, ask.level), ask.ref)

    async def race_ghost(self, ask: m.RaceGhost) -> None:
        await self._begin(self._hall.dealer.ghost(self.caller, ask.race, ask.player), ask.ref)

    async def _begin(self, seating: Awaitable[str], ref: Ref | None) -> None:
        race = await seating
        self._note_latest(race)
        seat = self._new_seat(race, resumed=False)
        state = await seat.read()
        seat.announce(state, ref)
        seat.show(state)

    # The queue, rooms and rematches

    async def queue(self, ask: m.Queue) -> None:
        game, store = known_game(ask.game).id, self._hall.store
        entry = await store.queue_entry(self.player.id, game)
        retry_at = entry.no_show_at + pairing.no_show_penalty_ms(entry.no_shows)
        if retry_at > entry.now:
            message = (
                f"You made no move in {entry.no_shows} rated races, so you can queue again in "
                f"{-((entry.now - retry_at) // 1000)} s."
            )
            raise Refusal(m.ErrorCode.RATE_LIMITED, message, retry_at=retry_at)
        await store.join_queue(self.caller, game, Strength.load(entry.rating).rating)
        self._wait_for(game)
        self._line.send(m.Queued(ref=ask.ref, game=game))

    async def leave_queue(self, ask: m.LeaveQueue) -> None:
        self._wait_for(None)
        await self._hall.store.leave_queue(self.caller)
        await self.refresh()
        self._line.send(m.LeftQueue(ref=ask.ref))

    async def create_room(self, ask: m.CreateRoom) -> None:
        game = known_game(ask.game)
        while True:
            try:
                room = await self._hall.store.create_room(
                    self.caller,
                    new_code(),
                    game=game.id,
                    seats=ask.seats or SEATS,
                    time_limit_s=ask.time_limit_s or game.time_limit_s,
                    seed=ask.seed,
                    open_table=ask.open_table,
                )
            except Refused as refused:
                # Stale means that the code is taken.
                if refused.reason != "stale":
                    raise
            else:
                return self._answer_room(room, ask.ref)

    async def join_room(self, ask: m.JoinRoom) -> None:
        self._answer_room(await self._hall.store.join_room(self.caller, ask.code), ask.ref)

    async def start_room(self, ask: m.StartRoom) -> None:
        self._answer_room(await self._hall.store.start_room(self.caller), ask.ref)

    async def leave_room(self, ask: m.LeaveRoom) -> None:
        await self._hall.store.leave_room(self.caller)
        self._room = None
        self._line.send(m.LeftRoom(ref=ask.ref))

    async def rematch(self, ask: m.Rematch | m.CancelRematch) -> None:
        offers = await self._hall.store.rematch(self.caller, ask.race, ask.type == "rematch")
        if ask.race == self._latest:
            self._offers = offers
        self._line.send(m.RematchOffer(ref=ask.ref, race=ask.race, players=offers))

    async def set_name(self, ask: m.SetName) -> None:
        self.player = await self._hall.store.set_name(self.caller, ask.name)
        self._line.send(m.Renamed(ref=ask.ref, player=self.player))
