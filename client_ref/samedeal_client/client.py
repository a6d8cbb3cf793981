"""The client: one player's connection, with a method for each request of the protocol."""

import datetime
import time
from collections.abc import AsyncIterator, Generator, Iterable
from contextlib import suppress
from typing import Any, Self

from samedeal_protocol import messages, pasted
from samedeal_protocol.messages import PROTOCOL_VERSION, Message, Player, RaceEnd, Room

from .account_requests import AccountRequests
from .address import DEFAULT_SERVER, Address, parse_addresses
from .analysis_requests import AnalysisRequests
from .connection import Connection
from .errors import HelloRequired, InviteRequired, checked, wrong_value
from .event_requests import EventRequests
from .events import Event
from .link import Link
from .lobby import Lobby, once_started
from .profile_requests import ProfileRequests
from .race import Race, race_id
from .room_requests import RoomRequests
from .watching import WatchedRace, WatchedRoom, Watcher


def connect(
    server: str | Iterable[str] = DEFAULT_SERVER,
    *,
    name: str | None = None,
    token: str | None = None,
    bot: bool = False,
    invite: str | None = None,
    anonymous: bool = False,
    patience: float | None = 300,
) -> "Client":
    """A client, to be opened by `async with` or by `await`.

    `server` is an address, or several of one service to fail over between. Without a `token`
    the server makes a new player; an `anonymous` client is no player, and can only read and
    watch. A server that goes away is waited for during `patience` seconds, or for ever if None.
    """
    token = pasted.token(token) if isinstance(token, str) else token
    hellos = [
        checked(
            messages.Hello, protocol=PROTOCOL_VERSION, name=name, token=token, bot=bot, invite=key
        )
        for key in (pasted.invite_keys(invite) if isinstance(invite, str) else [invite])
    ]
    return Client(parse_addresses(server), [] if anonymous else hellos, patience)


class Client(AccountRequests, RoomRequests, EventRequests, AnalysisRequests, ProfileRequests):
    """Made by `connect`. Methods that give a `Race` wait out its countdown, unless `wait=False`."""

    def __init__(
        self, addresses: list[Address], hellos: list[messages.Hello], patience: float | None
    ) -> None:
        #: One for each reading of a pasted invite key; none for an anonymous client.
        self._hellos = hellos
        #: What an anonymous client says again on each new connection.
        self._identify: messages.Identify | None = None
        self._player: Player | None = None
        #: The round trip as the server measures it, from the latest `ping`; None until it has.
        self.ping_ms: int | None = None
        self._clock_offset_ms = 0.0
        self._link = Link(addresses, patience, self._greet, self._apply)
        self._lobby = Lobby(self._link)
        self._known_events = {}
        self._awaited_analyses = []
        self._watcher = Watcher(self._link)

    async def __aenter__(self) -> Self:
        await self._link.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    def __repr__(self) -> str:
        who = repr(self._player.name) if self._player else "anonymous"
        return f"<Client {who} {'at' if self.connected else 'away from'} {self.server}>"

    async def close(self) -> None:
        """Leave the queue or the room, and disconnect. A run under way can still be resumed."""
        await self._link.close()

    @property
    def player(self) -> Player:
        """You, as others see you."""
        if self._player is None:
            raise HelloRequired("This client is no player: it is anonymous, or not connected yet.")
        return self._player

    @property
    def token(self) -> str:
        """The secret with which to come back as this player."""
        assert self.player and self._hellos[0].token
        return self._hellos[0].token

    @property
    def server(self) -> str:
        """The address in use, as a browser would open it."""
        return str(self._link.address)

    @property
    def connected(self) -> bool:
        """False while reconnecting, and once closed."""
        return self._link.connection is not None

    @property
    def race(self) -> Race | None:
        """The race of your unfinished run, which may date from an earlier connection."""
        return self._lobby.race

    @property
    def room(self) -> Room | None:
        """The room that you are in."""
        return self._lobby.room

    @property
    def rematch_offer(self) -> messages.RematchOffer | None:
        """Who wants a rematch of your latest race and who doesn't, once anyone has asked."""
        return self._lobby.rematch_offer

    @property
    def last_result(self) -> RaceEnd | None:
        """The latest result of yours that came, which may be of a race that ended while away."""
        return self._lobby.last_result

    def now(self) -> int:
        """The server's clock in Unix milliseconds, to compare with `starts_at` and `ends_at`."""
        return round(time.monotonic() * 1000 + self._clock_offset_ms)

    def events(self) -> AsyncIterator[Event]:
        """Every message from now on, after it has been applied, and every reconnection."""
        return self._link.events()

    async def ping(self) -> float:
        """The seconds that a round trip takes."""
        began = time.monotonic()
        await self._link.ask(messages.Ping(), messages.Pong)
        return time.monotonic() - began

    async def identify(
        self, *, token: str | None = None, invite: str | None = None
    ) -> messages.Identified:
        """Have an anonymous client admitted to a private server, and with a token known as a
        player, without taking that player's seat from the client that has it."""
        token = token and pasted.token(token)
        keys = pasted.invite_keys(invite) if invite else [None]
        *others, last = [checked(messages.Identify, token=token, invite=key) for key in keys]
        for request in others:
            with suppress(InviteRequired):
                return await self._be_known(request)
        return await self._be_known(last)

    async def set_name(self, name: str) -> Player:
        """Change your name."""
        return (await self._link.ask(checked(messages.SetName, name=name), messages.Renamed)).player

    async def queue(self, game: str, *, wait: bool = True) -> Race:
        """Wait for a rated race. Cancelling the call leaves the queue."""
        request = checked(messages.Queue, game=game)
        return await once_started(await self._lobby.offer(request, messages.LeaveQueue()), wait)

    async def queue_any(self, games: Iterable[str], *, wait: bool = True) -> Race:
        """`queue` for several games at once, and race in whichever first has an opponent."""
        request = checked(messages.QueueAny, games=[games] if isinstance(games, str) else [*games])
        return await once_started(await self._lobby.offer(request, messages.LeaveQueue()), wait)

    async def leave_queue(self) -> Race | None:
        """Stop waiting, so that `queue` raises `Withdrawn`. Gives the race, if already paired."""
        return await self._lobby.withdraw(messages.LeaveQueue(), messages.Queue, messages.QueueAny)

    async def rematch(self, race: Race | str, *, wait: bool = True, give_up: bool = False) -> Race:
        """Offer or accept a rematch, and wait for the others. Cancelling takes the offer back.

        With `give_up`, so does an opponent who declines or has left, and it raises `Withdrawn`.
        """
        request = checked(messages.Rematch, race=race_id(race))
        withdrawal = messages.CancelRematch(race=request.race)
        return await once_started(await self._lobby.offer(request, withdrawal, give_up), wait)

    async def decline_rematch(self, race: Race | str) -> None:
        """Tell those who offer a rematch that you don't want it."""
        request = checked(messages.DeclineRematch, race=race_id(race))
        await self._lobby.withdraw(request, messages.Rematch)

    async def cancel_rematch(self, race: Race | str) -> Race | None:
        """Take the offer back, so that `rematch` raises `Withdrawn`. Gives the race if too late."""
        request = checked(messages.CancelRematch, race=race_id(race))
        return await self._lobby.withdraw(request, messages.Rematch)

    async def daily(self, game: str) -> Race:
        """Start your one attempt at today's daily, or resume it."""
        return await self._start(checked(messages.Daily, game=game))

    async def past_daily(self, game: str, date: datetime.date | str) -> Race:
        """Play an earlier day's deal, unranked."""
        return await self._start(checked(messages.PastDaily, game=game, date=_day(date)))

    async def practice(self, game: str, *, seed: str | None = None) -> Race:
        """Play alone, with undo and hints."""
        return await self._start(checked(messages.Practice, game=game, seed=seed))

    async def race_house(self, game: str, level: str = "medium", *, wait: bool = True) -> Race:
        """Race a house opponent: `easy`, `medium` or `hard`."""
        return await self._start(checked(messages.RaceHouse, game=game, level=level), wait)

    async def race_ghost(
        self, race: Race | WatchedRace | str, player: str | None = None, *, wait: bool = True
    ) -> Race:
        """Race the recording of a finished run: that of the player with this id, or the best."""
        return await self._start(
            checked(messages.RaceGhost, race=race_id(race), player=player), wait
        )

    async def daily_info(self, game: str) -> messages.DailyInfo:
        """Today's daily, your streak and your result, without starting it."""
        return await self._link.ask(checked(messages.GetDaily, game=game), messages.DailyInfo)

    async def leaderboard(
        self,
        game: str,
        board: str = "rating",
        *,
        date: datetime.date | str | None = None,
        bots: bool | None = None,
        offset: int | None = None,
        limit: int | None = None,
        around: str | None = None,
        followed: bool = False,
    ) -> messages.Leaderboard:
        """A page of the board `rating`, `established`, `daily`, `season` or `fastest`.

        With `followed`, it ranks only you and the players whom you follow.
        """
        request = checked(
            messages.GetLeaderboard,
            game=game,
            board=board,
            date=None if date is None else _day(date),
            bots=bots,
            offset=offset,
            limit=limit,
            around=around,
            followed=followed or None,
        )
        return await self._link.ask(request, messages.Leaderboard)

    async def replay(self, race: Race | WatchedRace | str) -> messages.Record:
        """The record of a finished race."""
        request = checked(messages.GetReplay, race=race_id(race))
        return (await self._link.ask(request, messages.Replay)).record

    async def games(self) -> list[messages.ListedGame]:
        """The games that the server offers."""
        return (await self._link.ask(messages.ListGames(), messages.Games)).games

    async def queues(self) -> list[messages.ListedQueue]:
        """How many others are waiting for each game."""
        return (await self._link.ask(messages.ListQueues(), messages.Queues)).queues

    async def list_races(
        self, game: str | None = None, *, limit: int | None = None
    ) -> messages.Races:
        """The public races under way, newest first."""
        request = checked(messages.ListRaces, game=game, limit=limit)
        return await self._link.ask(request, messages.Races)

    async def watch(self, race: str) -> WatchedRace:
        """Watch a race, in place of whatever you watched."""
        return await self._watcher.watch(checked(messages.Watch, race=race_id(race)))

    async def watch_room(self, code: str, *, latest: bool = False) -> WatchedRoom:
        """Watch a room and each race in it, in place of whatever you watched.

        With `latest`, the first race given is the room's latest, even if it has ended.
        """
        request = checked(messages.WatchRoom, code=code, latest=latest or None)
        return await self._watcher.watch_room(request)

    async def unwatch(self) -> None:
        """Stop watching."""
        await self._link.ask(messages.Unwatch(), messages.Unwatched)

    async def _start(self, request: Message, wait: bool = True) -> Race:
        return await once_started(await self._lobby.start(request), wait)

    async def _be_known(self, request: messages.Identify) -> messages.Identified:
        answer = await self._link.ask(request, messages.Identified)
        self._identify = request
        return answer

    async def _greet(self, connection: Connection) -> None:
        welcome = await self._say_hello(connection) if self._hellos else None
        if self._identify:
            await connection.ask(self._identify)
        # Requests are answered in order, so this comes after all that follows `welcome`.
        began = time.monotonic()
        pong = await connection.ask(messages.Ping())
        if isinstance(pong, messages.Pong):
            self._clock_offset_ms = pong.now - (began + time.monotonic()) / 2 * 1000
        if isinstance(welcome, messages.Welcome):
            await self._lobby.resume(connection, welcome)
        await self._watcher.resume(connection)

    async def _say_hello(self, connection: Connection) -> Message:
        *others, last = self._hellos
        for hello in others:
            with suppress(InviteRequired):
                return await connection.ask(hello)
        return await connection.ask(last)

    def _apply(self, message: Message) -> None:
        if isinstance(message, messages.Welcome):
            # The name is left out, or each reconnect would undo a later `set_name`.
            self._hellos = [messages.Hello(protocol=PROTOCOL_VERSION, token=message.token)]
        if isinstance(message, messages.Pong):
            self.ping_ms = message.ping_ms
        if isinstance(message, messages.Welcome | messages.Renamed):
            self._player = message.player
        self._lobby.apply(message)
        self._watcher.apply(message)
        self._apply_to_events(message)
        self._apply_to_analyses(message)


def _day(date: datetime.date | str) -> str:
    try:
        return str(pasted.day(str(date)))
    except ValueError as error:
        raise wrong_value("date", str(error)) from None
