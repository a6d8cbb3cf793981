"""The part of `Client` that is about events. An event is given as a message, id, code or link."""

import datetime
from collections.abc import Iterable

from samedeal_protocol import messages
from samedeal_protocol.messages import EventHeader, EventInfo, Message

from .errors import checked
from .link import Link
from .lobby import Lobby
from .race import Race


class EventRequests:
    _link: Link
    _lobby: Lobby
    #: Each event as last heard of on this connection.
    _known_events: dict[str, EventInfo]

    async def create_event(
        self,
        name: str,
        format: str,
        games: Iterable[str],
        *,
        rounds: int | None = None,
        minutes: int | None = None,
        time_limit_s: int | None = None,
        starts_at: datetime.datetime | int | None = None,
        series: str | None = None,
        pause_s: int | None = None,
        size: int | None = None,
        entrants: str | None = None,
        listed: bool = False,
        open_table: bool = False,
    ) -> EventInfo:
        """Organise an event of the format `rounds` or `arena`. To play in it, join it too."""
        if isinstance(starts_at, datetime.datetime):
            starts_at = round(starts_at.timestamp() * 1000)
        request = checked(
            messages.CreateEvent,
            name=name,
            format=format,
            games=[games] if isinstance(games, str) else list(games),
            rounds=rounds,
            minutes=minutes,
            time_limit_s=time_limit_s,
            starts_at=starts_at,
            series=series,
            pause_s=pause_s,
            size=size,
            entrants=entrants,
            listed=listed,
            open_table=open_table,
        )
        return await self._link.ask(request, EventInfo)

    async def join_event(self, event: EventHeader | str) -> EventInfo:
        """Enter an event or come back to it, then call `next_event_race` until it gives None."""
        return await self._link.ask(checked(messages.JoinEvent, code=_key(event)), EventInfo)

    async def leave_event(self, event: EventHeader | str) -> EventInfo:
        """Withdraw, or pause once it has begun. A run under way goes on."""
        return await self._link.ask(checked(messages.LeaveEvent, event=_key(event)), EventInfo)

    async def start_event(self, event: EventHeader | str) -> EventInfo:
        """As organiser, start an arena or the next round."""
        return await self._link.ask(checked(messages.StartEvent, event=_key(event)), EventInfo)

    async def end_round(self, event: EventHeader | str) -> EventInfo:
        """As organiser, end a round that waits only for idle players."""
        return await self._link.ask(checked(messages.EndRound, event=_key(event)), EventInfo)

    async def remove_entrant(self, event: EventHeader | str, player: str) -> EventInfo:
        """As organiser, take the player with this id out for good."""
        request = checked(messages.RemoveEntrant, event=_key(event), player=player)
        return await self._link.ask(request, EventInfo)

    async def cancel_event(self, event: EventHeader | str) -> EventInfo:
        """As organiser, end the event now."""
        return await self._link.ask(checked(messages.CancelEvent, event=_key(event)), EventInfo)

    async def event(self, event: EventHeader | str) -> EventInfo:
        """An event as it stands, with all its standings."""
        return await self._link.ask(checked(messages.GetEvent, event=_key(event)), EventInfo)

    async def event_results(
        self, event: EventHeader | str, *, round: int | None = None, player: str | None = None
    ) -> list[messages.EventResult]:
        """The runs that have counted, with their races: a round's, a player's, or the latest."""
        request = checked(messages.GetEventResults, event=_key(event), round=round, player=player)
        return (await self._link.ask(request, messages.EventResults)).results

    async def series(self, event: EventHeader | str) -> messages.Series:
        """The season table of this event's series."""
        return await self._link.ask(checked(messages.GetSeries, event=_key(event)), messages.Series)

    async def event_csv(self, event: EventHeader | str, *, series: bool = False) -> str:
        """The standings, or the season table, as CSV. Save it as UTF-8, with `newline=""`."""
        request = checked(messages.GetEventCsv, event=_key(event), series=series)
        return (await self._link.ask(request, messages.EventCsv)).text

    async def list_events(self) -> messages.Events:
        """The unfinished events that are listed, and your own."""
        return await self._link.ask(messages.ListEvents(), messages.Events)

    async def next_event_race(self, event: EventHeader | str, *, wait: bool = True) -> Race | None:
        """Your race in the event, once there is one. None when it is over or you are out of it."""
        id = event.event if isinstance(event, EventHeader) else (await self.event(event)).event

        def race() -> Race | None:
            current = self._lobby.race
            return current if current and current.header.event == id else None

        def may_race() -> bool:
            info = self._known_events.get(id)
            return bool(info and info.state != "finished" and info.own and info.own.status == "in")

        while not (found := race()):
            if id not in self._known_events:
                await self.event(id)
            elif may_race():
                await self._link.until(lambda: race() or not may_race())
            else:
                return None
        if wait:
            await found.started()
        return found

    def _apply_to_events(self, message: Message) -> None:
        if isinstance(message, messages.Welcome):
            # One that ended while the client was away isn't pushed.
            self._known_events.clear()
        elif isinstance(message, EventInfo):
            self._known_events[message.event] = message


def _key(event: EventHeader | str) -> str:
    return event.event if isinstance(event, EventHeader) else event
