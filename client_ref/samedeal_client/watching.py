"""Watching other people's races."""

from collections import deque
from typing import Self

from samedeal_protocol import messages
from samedeal_protocol.games import View
from samedeal_protocol.messages import Message, RaceEnd, Standing, WatchingRoom

from .connection import Connection
from .errors import NotFound, NotRevealed, SamedealError, Withdrawn
from .link import RECHECK_S, Link
from .race import Scoreboard

_UNREAD_RACES = 100


class WatchedRace(Scoreboard):
    """A race that you watch. It keeps itself current."""

    def __init__(self, link: Link, header: messages.Watching) -> None:
        super().__init__(link, header)
        #: Boards by player id: live at an open table, otherwise once every run has ended.
        self.boards: dict[str, View] = {}
        self._failure: SamedealError | None = None

    async def result(self) -> RaceEnd:
        """Wait until every run has ended."""
        while not await self._link.until(lambda: self.end or self._failure, RECHECK_S):
            await self._read_result(await self._link.ready())
        if self.end is None:
            assert self._failure
            raise self._failure
        return self.end

    def __repr__(self) -> str:
        scores = ", ".join(f"{player.name!r} {self.scores[player.id]}" for player in self.players)
        return f"<WatchedRace {self.id} {self.game} {scores}>"

    def _apply(self, message: Message) -> None:
        super()._apply(message)
        if isinstance(message, messages.WatchBoard):
            self.boards[message.player] = View(
                self.game,
                message.piles,
                message.stock,
                message.redeals,
                message.base,
                message.score,
                legal=[],
                hidden=message.hidden or {},
            )

    async def _read_result(self, connection: Connection) -> None:
        """Take the result from the race's record, in case its `race_end` was missed."""
        answer = await connection.send(messages.GetReplay(race=self.id))
        if isinstance(answer, messages.Error) and answer.code == NotFound.code:
            self._failure = NotFound(f"The server no longer has race {self.id}.")
        elif isinstance(answer, messages.Replay) and self.end is None:
            record = answer.record
            standings = [Standing.model_validate(run.model_dump()) for run in record.runs]
            self._apply(
                RaceEnd(
                    race=self.id,
                    seed=record.seed,
                    rated=bool(record.rated),
                    standings=standings,
                    game=self.game,
                    mode=self.mode,
                )
            )
        self._link.changed()


class WatchedRoom:
    """A room that you watch. `async for` gives each race in it, until the room closes."""

    def __init__(self, link: Link, room: WatchingRoom) -> None:
        #: Who is in the room now, and its settings.
        self.room = room
        self._link = link
        self._races: deque[WatchedRace] = deque(maxlen=_UNREAD_RACES)
        self._over = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> WatchedRace:
        await self._link.until(lambda: self._races or self._over)
        if not self._races:
            raise StopAsyncIteration
        return self._races.popleft()

    def __repr__(self) -> str:
        return f"<WatchedRoom {self.room.code} {self.room.game}>"


class Watcher:
    """The one thing that a connection watches, taken up again on the next connection."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._race: WatchedRace | None = None
        self._room: WatchedRoom | None = None
        self._latest: bool | None = None

    async def watch(self, request: messages.Watch) -> WatchedRace:
        await self._link.ask(request, messages.Watching)
        self._leave_room()
        assert self._race
        return self._race

    async def watch_room(self, request: messages.WatchRoom) -> WatchedRoom:
        await self._link.ask(request, WatchingRoom)
        self._latest = request.latest
        assert self._room
        return self._room

    def apply(self, message: Message) -> None:
        match message:
            case messages.Watching() if not self._race or self._race.id != message.race:
                # A room's earlier race isn't given up: its `result` can still read the record.
                if not self._room or message.ref is not None:
                    self._leave_race()
                self._race = WatchedRace(self._link, message)
                if self._room and message.ref is None:
                    self._room._races.append(self._race)
            case WatchingRoom() if self._room and self._room.room.code == message.code:
                self._room.room = message
                self._room._over = False
            case WatchingRoom():
                self._leave_race()
                self._leave_room()
                self._room = WatchedRoom(self._link, message)
            case messages.RoomClosed() if self._room:
                self._room._over = True
            case messages.Unwatched():
                self._leave_race()
                self._leave_room()
            case messages.Progress() | messages.WatchBoard() | RaceEnd():
                if self._race and self._race.id == message.race:
                    self._race._apply(message)

    async def resume(self, connection: Connection) -> None:
        race = self._race if self._race and not self._race.end else None
        try:
            if self._room and not self._room._over:
                code = self._room.room.code
                await connection.ask(messages.WatchRoom(code=code, latest=self._latest))
            elif race:
                await connection.ask(messages.Watch(race=race.id))
                return
        except (NotFound, NotRevealed):
            self._leave_room()
        if race and not (self._room and self._room.room.race == race.id):
            await race._read_result(connection)

    def _leave_race(self) -> None:
        if self._race:
            self._race._failure = Withdrawn(f"You no longer watch race {self._race.id}.")
        self._race = None

    def _leave_room(self) -> None:
        if self._room:
            self._room._over = True
            self._link.changed()
        self._room = None
