"""Where the player is (races, room, queue), and getting into a race exactly once."""

from collections.abc import Callable
from contextlib import suppress

from samedeal_protocol import messages
from samedeal_protocol.messages import Message, RaceEnd, RematchOffer, Room
from samedeal_protocol.modes import Flag, has_flag

from .connection import Connection, Dropped
from .errors import Busy, NotFound, NotStarted, Refused, Unavailable, Withdrawn
from .link import RECHECK_S, Backoff, Link
from .race import Race

# A repeated start is refused as `busy` if the first one worked. Its `race_start` comes within this.
_LATE_START_S = 1.0


class Lobby:
    def __init__(self, link: Link) -> None:
        self.room: Room | None = None
        self.last_result: RaceEnd | None = None
        self.rematch_offer: RematchOffer | None = None
        self._link = link
        self._me = ""
        self._open: dict[str, Race] = {}
        #: Those that were open at the latest `welcome`, which knows nothing of any that came since.
        self._open_at_welcome: list[Race] = []
        self._latest: Race | None = None
        #: The latest race, until a caller has been handed it.
        self._not_handed_over: Race | None = None
        #: The `queue` or `rematch` that is waiting for others.
        self._offer: Message | None = None

    @property
    def race(self) -> Race | None:
        return self._latest if self._latest and not self._latest._run.over else None

    def apply(self, message: Message) -> None:
        match message:
            case messages.Welcome():
                self._me = message.player.id
                self._open_at_welcome = list(self._open.values())
                self.rematch_offer = None
                if self.room and message.room != self.room.code:
                    self.room = None
            case Room():
                self.room = message
            case messages.LeftRoom():
                self.room = None
            case RematchOffer():
                self.rematch_offer = message
            case messages.RaceStart() if message.race not in self._open:
                self.rematch_offer = None
                self._open = {id: race for id, race in self._open.items() if not race._closed}
                race = self._open[message.race] = Race(self._link, message, self._me)
                self._latest = self._not_handed_over = race
            case messages.RaceStart() | messages.Board() | messages.Moved() | messages.Progress():
                if message.race in self._open:
                    self._open[message.race]._apply(message)
            case RaceEnd():
                if any(standing.player.id == self._me for standing in message.standings):
                    self.last_result = message
                if message.race in self._open:
                    self._open.pop(message.race)._apply(message)

    async def resume(self, connection: Connection, welcome: messages.Welcome) -> None:
        """After a reconnect, ask for the result of each open race that `welcome` doesn't name."""
        if (welcome.race and welcome.race not in self._open) or (welcome.room and not self.room):
            raise Dropped("the server broke off in the middle of resuming")
        for race in self._open_at_welcome:
            if race.id == welcome.race:
                self._latest = race
                continue
            race._run.end()
            if race.id not in welcome.awaiting and not race._closed:
                try:
                    with suppress(NotStarted):
                        await connection.ask(messages.Sync(race=race.id))
                except NotFound as error:
                    race._run.end(error)

    async def start(self, request: Message) -> Race:
        """Send a request that brings a race at once."""
        before = self._latest
        self._give_up_rematch()
        answer = await self._ask_once(request, lambda: self._latest is not before)
        if isinstance(answer, messages.RaceStart):
            return self._hand_over()
        return await self._await_race(before, lambda: self.room is None, "You have left the room.")

    async def offer(self, request: Message, withdrawal: Message, give_up: bool = False) -> Race:
        """Send a request that lasts as long as the connection, and keep it up until a race."""
        before = self._latest
        self._offer = request

        def answered() -> bool:
            return self._latest is not before or self._offer is not request

        def in_vain() -> str | None:
            return self._why_no_rematch() if give_up else None

        try:
            repeated = False
            while not answered():
                await self._ask_once(request, answered, repeated=repeated, repeatable=True)
                await self._until_or_dropped(lambda: answered() or bool(in_vain()))
                if not answered() and (why := in_vain()):
                    raise Withdrawn(why)
                repeated = True
        except BaseException as error:
            if not isinstance(error, Refused) and not answered() and self._link.connection:
                self._link.connection.send(withdrawal)
            raise
        finally:
            if self._offer is request:
                self._offer = None
        if self._latest is before:
            raise Withdrawn("You have stopped waiting for a race.")
        return self._hand_over()

    async def withdraw(self, request: Message, *offer_types: type[Message]) -> Race | None:
        """Take back an offer, and give the race if it came too late."""
        before = self._latest
        offer = self._offer if isinstance(self._offer, offer_types) else None
        try:
            await self._link.ask(request, Message)
        finally:
            if self._offer is offer:
                self._offer = None
            self._link.changed()
        return None if self._latest is before else self._hand_over()

    async def enter(self, request: messages.CreateRoom | messages.JoinRoom) -> Room:
        before = self.room.code if self.room else None
        self._not_handed_over = None
        self._give_up_rematch()
        answer = await self._ask_once(request, lambda: bool(self.room and self.room.code != before))
        room = answer or self.room
        assert isinstance(room, Room)
        return room

    async def next_race(self) -> Race:
        in_room = self.room is not None
        practising = in_room and self._latest and has_flag(self._latest.mode, Flag.YIELDS)
        if (self.race or self._not_handed_over) and not practising:
            return self._hand_over()
        return await self._await_race(
            self._latest, lambda: in_room and self.room is None, "You are no longer in the room."
        )

    async def _await_race(self, before: Race | None, in_vain: Callable[[], bool], why: str) -> Race:
        await self._link.until(lambda: self._latest is not before or in_vain())
        if self._latest is before:
            raise Withdrawn(why)
        return self._hand_over()

    def _why_no_rematch(self) -> str | None:
        answers = self.rematch_offer.answers if self.rematch_offer else []
        others = [other for other in answers if other.player.id != self._me]
        # A room can race without anyone in particular.
        if self.room and any(other.answer not in ("declined", "left") for other in others):
            return None
        for other in others:
            if other.answer == "declined":
                return f"{other.player.name} declined the rematch."
            if other.answer == "left":
                return f"{other.player.name} has left."
        return None

    def _give_up_rematch(self) -> None:
        """Take back an offer of a rematch, because the player is starting something else."""
        if isinstance(self._offer, messages.Rematch):
            if self._link.connection:
                self._link.connection.send(messages.CancelRematch(race=self._offer.race))
            self._offer = None
            self._link.changed()

    def _hand_over(self) -> Race:
        assert self._latest
        self._not_handed_over = None
        return self._latest

    async def _until_or_dropped(self, holds: Callable[[], bool]) -> None:
        connection = self._link.connection
        await self._link.until(
            lambda: holds() or not connection or connection.ended is not None, RECHECK_S
        )

    async def _ask_once(
        self,
        request: Message,
        happened: Callable[[], bool],
        *,
        repeated: bool = False,
        repeatable: bool = False,
    ) -> Message | None:
        """Give the request's answer, or None if that was lost but the request has had its effect.

        Only `welcome` says which race and room the player is in, so the client reconnects to
        learn whether an unanswered request worked.
        """
        backoff = Backoff(self._link.patience_s)
        reconnected = False
        while True:
            connection = await self._link.ready()
            if happened():
                return None
            try:
                return await connection.ask(request)
            except (Dropped, Unavailable) as failure:
                if not repeatable:
                    connection.abort("the server is unavailable")
                await self._link.recover(connection, failure, backoff)
            except Refused as refused:
                # An earlier sending may have gone through after all, and be the obstacle.
                if repeated and await self._link.until(happened, _LATE_START_S):
                    return None
                if not repeated or reconnected or not isinstance(refused, Busy):
                    raise
                reconnected = True
                connection.abort("the server knows of something that the client doesn't")
            repeated = True


async def once_started(race: Race, wait: bool) -> Race:
    if wait:
        await race.started()
    return race
