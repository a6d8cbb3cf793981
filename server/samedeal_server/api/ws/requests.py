"""Which part of the competition answers each request, and who may make it."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from samedeal_protocol import messages as m
from samedeal_server.app.settings import Settings
from samedeal_server.competition import lookups
from samedeal_server.competition.hall import Hall
from samedeal_server.competition.line import Line
from samedeal_server.competition.refusals import Refusal
from samedeal_server.competition.seat import Seat
from samedeal_server.competition.visit import Visit
from samedeal_server.competition.watching import Watch
from samedeal_server.storage.link import Refused, Unavailable
from samedeal_server.transport import rates as limits

_LOOKUPS: dict[str, Callable[..., Awaitable[m.Message]]] = {
    "get_daily": lookups.daily_info,
    "get_leaderboard": lookups.leaderboard,
    "get_profile": lookups.profile,
    "get_replay": lookups.replay,
    "list_races": lookups.live_races,
}
_OWN: dict[str, Callable[[Visit, Any], Awaitable[None]]] = {
    "set_name": Visit.set_name,
    "queue": Visit.queue,
    "leave_queue": Visit.leave_queue,
    "create_room": Visit.create_room,
    "leave_room": Visit.leave_room,
    "start_room": Visit.start_room,
    "rematch": Visit.rematch,
    "cancel_rematch": Visit.rematch,
    "daily": Visit.daily,
    "past_daily": Visit.past_daily,
    "practice": Visit.practice,
    "race_house": Visit.race_house,
    "race_ghost": Visit.race_ghost,
}
COSTLY = frozenset(
    {"practice", "past_daily", "race_house", "race_ghost", "get_replay", "list_races"}
    | {"watch", "watch_room", "get_hint"}
)


class Door:
    """What all of a node's connections share on their way in."""

    def __init__(self, settings: Settings, hall: Hall) -> None:
        self.hall = hall
        self.limited = not settings.no_rate_limits
        self.invite_key = settings.invite_key
        self.new_players = limits.PerAddress(limits.NEW_PLAYERS if self.limited else None)
        self.wrong_codes = limits.PerAddress(limits.WRONG_CODES if self.limited else None)


class Requests:
    """One connection's. Each method sends its answer, or raises why not."""

    __slots__ = ("_address", "_door", "_line", "_opened_at", "_watch", "visit")

    def __init__(self, door: Door, line: Line, address: str) -> None:
        self.visit: Visit | None = None
        self._door = door
        self._line = line
        self._address = address
        self._opened_at: int | None = door.hall.store.last_beat_at
        self._watch: Watch | None = None

    def leave(self, for_good: bool) -> None:
        if self._watch:
            self._watch.stop()
        if self.visit:
            self._door.hall.part(self.visit.caller.conn, for_good)
        self.visit = self._watch = None

    async def handle(self, ask: m.ClientMessage) -> None:
        # A first request may have been on its way ever since the socket opened, from a client that
        # has long given up on it. A later one can have waited only while this node was paused.
        asked_at, self._opened_at = self._opened_at or self._door.hall.store.last_beat_at, None
        if self._door.invite_key and ask.type != "hello":
            self._greeted(ask)
        match ask:
            case m.Hello():
                await self._hello(ask, asked_at)
            case m.Move() | m.Undo():
                await self._greeted(ask).with_seat(ask.race, lambda seat: _play(seat, ask))
            case m.Sync():
                await self._greeted(ask).with_seat(ask.race, lambda seat: seat.sync(ask.ref))
            case m.Stop():
                await self._greeted(ask).with_seat(ask.race, lambda seat: seat.stop(ask.ref))
            case m.GetHint():
                await self._greeted(ask).with_seat(ask.race, lambda seat: seat.hint(ask.ref))
            case m.JoinRoom():
                await self._by_code(lambda: self._greeted(ask).join_room(ask))
            case m.WatchRoom():
                await self._by_code(lambda: self._watching().room(ask.code, ask.ref))
            case m.Watch():
                await self._watching().race(ask.race, ask.ref)
            case m.Unwatch():
                self._watching().stop()
                self._line.send(m.Unwatched(ref=ask.ref))
            case _ if ask.type in _LOOKUPS:
                asker = self.visit.player if self.visit else None
                self._line.send(await _LOOKUPS[ask.type](self._door.hall.store, ask, asker))
            case _:
                await _OWN[ask.type](self._greeted(ask), ask)

    def _greeted(self, ask: m.Message) -> Visit:
        if self.visit is None:
            raise Refusal(m.ErrorCode.HELLO_REQUIRED, f"Send `hello` before `{ask.type}`.")
        return self.visit

    def _watching(self) -> Watch:
        self._watch = self._watch or Watch(self._door.hall, self._line)
        return self._watch

    async def _hello(self, ask: m.Hello, asked_at: int) -> None:
        if self.visit:
            raise Refusal(m.ErrorCode.BAD_MESSAGE, "This connection has said `hello` already.")
        if ask.token is None:
            self._admit(ask.invite)
        self.visit, resume = await self._door.hall.greet(self._line, ask, asked_at)
        # The hello has had its answer. If Redis goes now, the recovery sends the rest.
        with suppress(Unavailable):
            await resume()

    def _admit(self, invite: str | None) -> None:
        door = self._door
        self._within(door.new_players, "new players")
        if door.invite_key:
            self._within(door.wrong_codes, "wrong codes")
            if not hmac.compare_digest((invite or "").encode(), door.invite_key.encode()):
                if invite:
                    door.wrong_codes.count(self._address)
                problem = "That invite key is wrong." if invite else "Joining needs an invite key."
                raise Refusal(m.ErrorCode.INVITE_REQUIRED, f"This server is private. {problem}")
        if door.hall.store.link.up:
            door.new_players.count(self._address)

    async def _by_code(self, enter: Callable[[], Awaitable[None]]) -> None:
        self._within(self._door.wrong_codes, "wrong codes")
        try:
            await enter()
        except Refused as refused:
            if refused.reason == "no_room":
                self._door.wrong_codes.count(self._address)
            raise

    def _within(self, cap: limits.PerAddress, what: str) -> None:
        if wait_ms := cap.wait_ms(self._address):
            raise Refusal(
                m.ErrorCode.RATE_LIMITED,
                f"Too many {what} from your address: try again in {-(-wait_ms // 1000)} s.",
                retry_at=self._door.hall.store.now() + wait_ms,
            )


async def _play(seat: Seat, ask: m.Move | m.Undo) -> None:
    """A move that the cached board can't vouch for: the store is read first."""
    for _ in range(2):
        await seat.check()
        verdict: asyncio.Future[bool | None] = asyncio.get_running_loop().create_future()
        seat.play(ask, verdict.set_result)
        stored = await asyncio.shield(verdict)
        if stored:
            return
        if stored is None:
            break
    raise Unavailable
