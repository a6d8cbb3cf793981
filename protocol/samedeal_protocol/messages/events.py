"""Events: several rounds for one field of players, or an arena."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ..pasted import event_key
from .fields import GameId, Id, Message, Model, RaceId, Score, Title, optional
from .results import Player, Result

MOST_PLAYERS = 500
PUSHED_STANDINGS = 30

EventKey = Annotated[
    str,
    Field(max_length=512, description="The event's id, code or link, as pasted."),
    AfterValidator(event_key),
]
EventId = Annotated[str, Field(description="The event's id.")]


class CreateEvent(Message):
    """Organise an event. You play only if you join it too. Answer: `event`."""

    type: Literal["create_event"] = "create_event"
    name: Title = Field(description="1 to 60 characters.")
    format: Id = Field(description="`rounds` or `arena`.")
    games: list[GameId] = Field(
        min_length=1, max_length=20, description="The games, taken in turn from round to round."
    )
    rounds: int | None = optional("For `rounds`: how many; 3 by default.", ge=1, le=20)
    minutes: int | None = optional("For `arena`: how long; 30 by default.", ge=1, le=720)
    time_limit_s: int | None = optional("Each race's clock; its game's by default.", ge=5, le=3600)
    starts_at: int | None = optional(
        "When it starts by itself, within a year. Without it, it waits for `start_event`."
    )
    series: Title | None = optional("Your events of one series sum into a season table.")
    pause_s: int | None = optional(
        "For `rounds`: the next round follows after this long. Without it, you start each.",
        ge=0,
        le=3600,
    )
    size: int | None = optional(
        "The most players. Without `starts_at`, the event also starts once it is full.",
        ge=2,
        le=MOST_PLAYERS,
    )
    entrants: Id | None = optional("`people`, `bots` or `mixed`; your own kind by default.")
    listed: bool | None = optional("Show it in `list_events`. Otherwise it needs its code.")
    open_table: bool | None = optional("Show the leaders' boards live to those who watch.")


class JoinEvent(Message):
    """Enter an event, late too, or come back after `leave_event`. Answer: `event`.

    Each of your races in it comes as a `race_start`, with `mode: "event"`. You stay in it
    through a reconnect. `not_allowed` means that it is over or doesn't admit you: an event that a
    person made admits bots only if its `entrants` says so.
    """

    type: Literal["join_event"] = "join_event"
    code: EventKey


class LeaveEvent(Message):
    """Withdraw, or pause once it has begun: your points and your run stay. Answer: `event`."""

    type: Literal["leave_event"] = "leave_event"
    event: EventKey


class StartEvent(Message):
    """As organiser, start an arena or the next round. Answer: `event`.

    It gives `not_allowed` with fewer than two players, during a round, and after the last.
    """

    type: Literal["start_event"] = "start_event"
    event: EventKey


class EndRound(Message):
    """As organiser, stop the runs of a round that waits only for idle players. Answer: `event`."""

    type: Literal["end_round"] = "end_round"
    event: EventKey


class RemoveEntrant(Message):
    """As organiser, stop a player's run and take them out for good. Answer: `event`."""

    type: Literal["remove_entrant"] = "remove_entrant"
    event: EventKey
    player: Id = Field(description="The player's id.")


class CancelEvent(Message):
    """As organiser, end the event now. Races under way don't count. Answer: `event`."""

    type: Literal["cancel_event"] = "cancel_event"
    event: EventKey


class GetEvent(Message):
    """Read an event with all its standings. Answer: `event`. Needs no `hello`."""

    type: Literal["get_event"] = "get_event"
    event: EventKey


class WatchEvent(Message):
    """Watch an event, in place of whatever you watched. Answer: `event`. Needs no `hello`.

    It is pushed again as it changes, and `event_live` about once a second while races run.
    """

    type: Literal["watch_event"] = "watch_event"
    event: EventKey


class GetEventResults(Message):
    """Read the runs that have counted in an event. Answer: `event_results`. Needs no `hello`."""

    type: Literal["get_event_results"] = "get_event_results"
    event: EventKey
    round: int | None = optional("Only this round's.")
    player: Id | None = optional("Only those of the player with this id.")
    offset: int | None = optional("Runs to skip.", ge=0, le=2**31)


class GetSeries(Message):
    """Read the season table of an event's series. Answer: `series`. Needs no `hello`."""

    type: Literal["get_series"] = "get_series"
    event: EventKey


class GetEventCsv(Message):
    """Read an event's standings as a spreadsheet. Answer: `event_csv`. Needs no `hello`."""

    type: Literal["get_event_csv"] = "get_event_csv"
    event: EventKey
    series: bool | None = optional("True for the season table of its series.")


class ListEvents(Message):
    """List the unfinished events that are listed, or yours. Answer: `events`. Needs no `hello`."""

    type: Literal["list_events"] = "list_events"


class EventHeader(Model):
    """An event, without its standings."""

    event: EventId
    code: str = Field(description="What people type to find it.")
    name: str = Field(description="The organiser's own text: never treat it as markup.")
    format: str = Field(description="`rounds` or `arena`; an open set.")
    state: str = Field(description="`open`, `running` or `finished`.")
    round: int = Field(description="Rounds dealt so far. In an arena, each pairing is one.")
    games: list[str] = Field(description="The games, taken in turn.")
    total: int = Field(description="Players in the standings.")
    size: int = Field(description="The most players that it takes.")
    entrants: str = Field(description="`people`, `bots` or `mixed`.")
    listed: bool = Field(description="Whether `list_events` shows it to everyone.")
    open_table: bool = Field(description="Whether watchers see the leaders' boards live.")
    racing: bool = Field(description="Whether any of its races is under way.")
    organiser: Player | None = optional("Absent for an event of the server's operator.")
    rounds: int | None = optional("For `rounds`: how many there are.")
    minutes: int | None = optional("For `arena`: how long it lasts.")
    time_limit_s: int | None = optional("Each race's clock, if not its game's.")
    pause_s: int | None = optional("The pause between rounds, if they follow by themselves.")
    series: str | None = optional("The name of its series.")
    starts_at: int | None = optional("When it started, or is set to.")
    next_at: int | None = optional("When the next round is dealt, unless the organiser is sooner.")
    ends_at: int | None = optional("When an arena stops pairing, or this round's clock runs out.")
    cancelled: bool | None = optional("True if it was called off, or too few came.")


class EventTotal(Model):
    """A player's place by points, then by total score, then by total time."""

    rank: int = Field(description="From 1. Equal totals share a rank.")
    player: Player = Field(description="Whose line it is.")
    points: int = Field(description="The points so far.")
    score: int = Field(description="The sum of the scores.")
    time_ms: int = Field(description="The sum of the times.")
    played: int = Field(description="Races that counted; in a series, events.")


class EventStanding(EventTotal):
    """One line of an event's standings."""

    status: str = Field(description="`in`, or `paused` for one who isn't dealt in; an open set.")
    by_round: list[int | None] = Field(
        description="Points by finished round, null if missed. In an arena, the last 10 races'."
    )
    doubled: bool | None = optional("In an arena: true if the next race counts double.")


class EventInfo(EventHeader, Message):
    """An event. Its players, its organiser and its watchers are pushed it as it changes.

    Only the answer to `get_event` has all the standings. Others have the first 30.
    """

    type: Literal["event"] = "event"
    standings: list[EventStanding] = Field(description="Best first.")
    own: EventStanding | None = optional("Your own line, if you are in it.")


class LiveRun(Model):
    """A run in an event's race that doesn't count yet."""

    player: Player = Field(description="Whose run it is.")
    race: RaceId
    game: GameId
    score: Score
    outcome: str | None = Field(description="How the run ended; null while it goes on.")


class LiveBoard(Model):
    """A leader's board, at an open table."""

    player: str = Field(description="The id of the run's player.")
    game: GameId
    seq: int = Field(description="How many of the run's moves are stored.")
    piles: dict[str, list[str]] = Field(description="Every pile's face-up cards, bottom to top.")
    hidden: dict[str, int] | None = optional("The cards that lie face down under a pile.")
    stock: int = Field(description="Cards in the stock.")
    redeals: int = Field(description="Redeals left.")
    base: str | None = Field(description="The rank that foundations start from, if there is one.")
    score: Score


class EventLive(Message):
    """The races under way in the event that you watch."""

    type: Literal["event_live"] = "event_live"
    event: EventId
    round: int = Field(description="The latest round dealt.")
    starts_at: int = Field(description="When the latest of these races starts, or did.")
    running: int = Field(description="Runs that haven't ended.")
    ranking: list[LiveRun] = Field(description="The first 30, by score and then time.")
    boards: list[LiveBoard] = Field(description="At an open table, the first 4 of them.")


class EventResult(Result):
    """One run in an event. Its `place` is in the whole round, or in its arena race."""

    round: int = Field(description="From 1.")
    race: RaceId
    game: GameId
    player: Player = Field(description="Whose run it was.")
    points: int = Field(description="What it earned.")


class EventResults(Message):
    """The answer to `get_event_results`."""

    type: Literal["event_results"] = "event_results"
    event: EventId
    results: list[EventResult] = Field(description="Up to 500: the latest round first, best first.")
    next_offset: int | None = optional("If there are more: the `offset` at which they start.")


class Series(Message):
    """The answer to `get_series`: the sum of its events that have been played to the end."""

    type: Literal["series"] = "series"
    series: str = Field(description="Its name.")
    events: list[EventHeader] = Field(description="Those still kept, the latest first.")
    standings: list[EventTotal] = Field(description="The first 500.")


class EventCsv(Message):
    """The answer to `get_event_csv`."""

    type: Literal["event_csv"] = "event_csv"
    text: str = Field(description="Save it unchanged as UTF-8: it begins with a byte order mark.")


class Events(Message):
    """The answer to `list_events`."""

    type: Literal["events"] = "events"
    events: list[EventHeader] = Field(description="The first 50 that are listed, soonest first.")
    own: list[EventHeader] = Field(description="Those that you have joined or organise.")


EventRequest = (
    CreateEvent
    | JoinEvent
    | LeaveEvent
    | StartEvent
    | EndRound
    | RemoveEntrant
    | CancelEvent
    | GetEvent
    | WatchEvent
    | GetEventResults
    | GetSeries
    | GetEventCsv
    | ListEvents
)
EventAnswer = EventInfo | EventLive | EventResults | Series | EventCsv | Events
