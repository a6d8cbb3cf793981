"""The part of `Client` that is about rooms."""

from samedeal_protocol import messages
from samedeal_protocol.messages import Room

from .errors import checked
from .link import Link
from .lobby import Lobby, once_started
from .race import Race


class RoomRequests:
    _link: Link
    _lobby: Lobby

    async def create_room(
        self,
        game: str,
        *,
        seats: int | None = None,
        time_limit_s: int | None = None,
        seed: str | None = None,
        open_table: bool = False,
        host_plays: bool = True,
        yields: bool = False,
    ) -> Room:
        """Open a room as its host. Share its `code`, then call `next_race`.

        With `yields`, other starts aren't `Busy` while you wait, and a practice keeps your seat.
        """
        request = checked(
            messages.CreateRoom,
            game=game,
            seats=seats,
            time_limit_s=time_limit_s,
            seed=seed,
            open_table=open_table,
            host_plays=host_plays,
            yields=yields,
        )
        return await self._lobby.enter(request)

    async def join_room(self, code: str, *, yields: bool = False) -> Room:
        """Take a seat in a room, then call `next_race`."""
        return await self._lobby.enter(checked(messages.JoinRoom, code=code, yields=yields))

    async def leave_room(self) -> None:
        """Give up your seat in a room. A run under way goes on."""
        await self._link.ask(messages.LeaveRoom(), messages.LeftRoom)

    async def start_room(self, *, wait: bool = True) -> Race:
        """As host, race those in the room who aren't away."""
        return await once_started(await self._lobby.start(messages.StartRoom()), wait)

    async def start_room_for_others(self) -> Room:
        """As a host who doesn't play, start a race of those who aren't away."""
        return await self._link.ask(messages.StartRoom(), Room)

    async def next_race(self, *, wait: bool = True) -> Race:
        """The race that you are in, or else the next that seats you, as when a room fills."""
        return await once_started(await self._lobby.next_race(), wait)

    async def set_ready(self, ready: bool = True) -> Room:
        """Ask for the room's next race, until it starts or the connection is lost."""
        return await self._link.ask(checked(messages.SetReady, ready=ready), Room)

    async def change_room(
        self,
        *,
        game: str | None = None,
        seats: int | None = None,
        time_limit_s: int | None = None,
        open_table: bool | None = None,
        host_plays: bool | None = None,
    ) -> Room:
        """As host, change the terms of the next races. Another game brings its own clock."""
        request = checked(
            messages.ChangeRoom,
            game=game,
            seats=seats,
            time_limit_s=time_limit_s,
            open_table=open_table,
            host_plays=host_plays,
        )
        return await self._link.ask(request, Room)

    async def remove_member(self, player: str, *, bar: bool = False) -> Room:
        """As host, take out the member with this id and stop their run. `bar` keeps them out."""
        return await self._link.ask(checked(messages.RemoveMember, player=player, bar=bar), Room)

    async def end_room_race(self) -> Room:
        """As host, end the room's race. It is `NotAllowed` until nobody has moved for 30 s."""
        return await self._link.ask(messages.EndRoomRace(), Room)
