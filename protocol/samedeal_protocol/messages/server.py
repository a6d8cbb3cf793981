"""What the server sends."""

from typing import Annotated, Literal

from pydantic import Field

from .accounts import AccountAnswer
from .analysis import AnalysisAnswer
from .events import EventAnswer
from .fields import Commitment, GameId, Message, Mode, Model, RaceId, Score, optional
from .profiles import Followed, Totals, Trend, WinsAndLosses
from .results import DailyResult, Entry, Needs, PastRace, Player, Rating, Record, Standing, Streak
from .rooms import LastRace, RematchAnswer, Tally
from .spreadsheets import Csv

Now = Annotated[int, Field(description="The server's clock, in Unix milliseconds.")]
EndsAt = Annotated[int, Field(description="When the clock runs out.")]
RoomCode = Annotated[str, Field(description="The room's code.")]
StoredSeq = Annotated[int, Field(description="How many of the run's moves are stored.")]
Stock = Annotated[int, Field(description="Cards in the stock.")]
Redeals = Annotated[int, Field(description="Redeals left; -1 where there is no limit.")]
Legal = Annotated[list[str], Field(description="Every legal move, in no particular order.")]
_LAG = "The time credited to your run so far, if any. Its clock runs out this long after `ends_at`."


class Welcome(Message):
    """The answer to `hello`. Whatever the player was doing follows it."""

    type: Literal["welcome"] = "welcome"
    player: Player = Field(description="You.")
    token: str = Field(description="The secret to come back with.")
    now: Now
    race: str | None = Field(description="The race of your unfinished run.")
    room: str | None = optional("The code of the room that you are in.")
    awaiting: list[str] = Field(
        [], description="Races that go on after your run in them ended. Each ends in `race_end`."
    )


class Identified(Message):
    """The answer to `identify`: what the player is doing now. No update follows it."""

    type: Literal["identified"] = "identified"
    player: Player | None = optional("You, if you gave a token.")
    connected: bool = Field(False, description="Whether some connection has the player's seat.")
    race: str | None = optional("The race of the player's unfinished run.")
    game: str | None = optional("That race's game.")
    mode: str | None = optional("That race's mode.")
    room: str | None = optional("The code of the room that the player is in.")


class Pong(Message):
    """The answer to `ping`."""

    type: Literal["pong"] = "pong"
    now: Now
    ping_ms: int | None = optional("Your round trip, as the server has measured it.")


class Renamed(Message):
    """Your name has changed, or you have got a handle. Past races' records stay as they are."""

    type: Literal["renamed"] = "renamed"
    player: Player = Field(description="You.")


class Queued(Message):
    """You are waiting for an opponent."""

    type: Literal["queued"] = "queued"
    game: GameId
    games: list[str] | None = optional("After `queue_any`: all the games. `game` is the first.")


class LeftQueue(Message):
    """You are in no queue."""

    type: Literal["left_queue"] = "left_queue"


class RoomState(Message):
    code: RoomCode
    game: GameId
    seats: int = Field(description="How many can play in it.")
    players: list[Player] = Field(description="Who is in it, the host first.")
    chosen_seed: bool = Field(description="Whether the host chose the next race's deal.")
    time_limit_s: int | None = optional("Each race's clock.")
    open_table: bool = Field(False, description="Whether watchers see the boards live.")
    race: str | None = optional("The race under way in it.")
    host_plays: bool = Field(True, description="Whether the host takes one of the seats.")
    full: bool = Field(False, description="Whether a newcomer would get `room_full`.")
    status: dict[str, str] = Field(
        {}, description="By player id: `here`, `away`, `ready` or `racing`; an open set."
    )
    tally: dict[str, Tally] = Field({}, description="By player id, for members who have raced.")
    last: LastRace | None = optional("Its last finished race.")


class Room(RoomState):
    """Your room, sent whenever it changes. It lasts between races.

    A race that you are in shows as `race_start` and `race_end`, in any order with `room`.
    """

    type: Literal["room"] = "room"


class LeftRoom(Message):
    """You are in no room: you asked to leave, began another race, or lost your seat."""

    type: Literal["left_room"] = "left_room"
    reason: str | None = optional("`removed` if the host did it; an open set.")


class RematchOffer(Message):
    """Who wants a rematch, sent to the race's players at each change while an offer stands."""

    type: Literal["rematch_offer"] = "rematch_offer"
    race: RaceId
    players: list[str] = Field(description="The ids of those who want it.")
    answers: list[RematchAnswer] = Field(
        [], description="One for each player of the race, and for each other member of its room."
    )


class RaceHeader(Model):
    race: RaceId
    game: GameId
    mode: Mode
    players: list[Player] = Field(description="Everyone in the race.")
    commitment: Commitment
    chosen_seed: bool = Field(description="Whether a player chose the deal, and so may know it.")
    starts_at: int = Field(description="When the boards are sent and moves are first accepted.")
    ends_at: EndsAt
    open_table: bool = Field(False, description="Whether watchers see the boards live.")
    date: str | None = optional("For a daily or a past daily: its date.")
    ratings: dict[str, Rating] | None = optional("In a `ranked` race: ratings by player id.")
    event: str | None = optional("For a race of an event: the event's id.")
    round: int | None = optional("For a race of an event: its round, from 1.")


class RaceStart(RaceHeader, Message):
    """You have a seat in a race, new or resumed. `board` follows at `starts_at`."""

    type: Literal["race_start"] = "race_start"
    first_move_by: int | None = optional("A run with no move by then ends as `absent`.")
    reconnect_ms: int | None = optional("A run disconnected for this long ends as `absent`.")
    idle_ms: int | None = optional(
        "After this long with no move, the host or organiser may stop the run."
    )
    head_start: int | None = optional("After `practice_from`: how many moves the run was given.")


class Table(Message):
    race: RaceId
    seq: StoredSeq
    piles: dict[str, list[str]] = Field(description="Every pile's face-up cards, bottom to top.")
    hidden: dict[str, int] | None = optional(
        "In games that deal cards face down: how many lie under each tableau pile."
    )
    stock: Stock
    redeals: Redeals
    base: str | None = Field(description="The rank that foundations start from, if there is one.")
    score: Score


class Board(Table):
    """Your whole board, as stored. It may come at any time, and replaces what you had."""

    type: Literal["board"] = "board"
    legal: Legal
    ends_at: EndsAt
    lag_ms: int | None = optional(_LAG)


class Moved(Message):
    """Your move is stored. Merge `piles` and `hidden` into your board."""

    type: Literal["moved"] = "moved"
    race: RaceId
    seq: StoredSeq
    piles: dict[str, list[str]] = Field(description="The piles that changed, each whole.")
    hidden: dict[str, int] | None = optional(
        "The cards face down under those piles, as in `board`."
    )
    stock: Stock
    redeals: Redeals
    score: Score
    legal: Legal
    lag_ms: int | None = optional(_LAG)


class Hint(Message):
    """The answer to `get_hint`."""

    type: Literal["hint"] = "hint"
    race: RaceId
    seq: StoredSeq
    move: str | None = Field(description="A legal move; null when nothing in sight helps.")
    why: str | None = optional("The reason for it, as a sentence for a player.")
    moves: list[str] | None = optional("The whole gesture that `move` begins, such as a slide.")


class Progress(Message):
    """Someone else's score has risen, or a run has ended (yours too). Rises may be merged."""

    type: Literal["progress"] = "progress"
    race: RaceId
    player: str = Field(description="The id of the run's player.")
    score: Score
    outcome: str | None = Field(description="How the run ended; null while it goes on.")


class RaceEnd(Message):
    """Every run has ended and the result is stored. It may come twice."""

    type: Literal["race_end"] = "race_end"
    race: RaceId
    seed: str | None = Field(description="The deal's seed; null while others can still play it.")
    rated: bool = Field(description="Whether the race changed ratings.")
    standings: list[Standing] = Field(description="Best first.")
    game: str | None = optional("The race's game.")
    mode: str | None = optional("The race's mode.")
    event: str | None = optional("For a race of an event: the event's id.")
    daily: DailyResult | None = optional("For a daily: the rank and the streak.")
    unrated_because: str | None = optional(
        "Why a race that would have been rated wasn't: `outage`, or `not_dealt` when a player was "
        "never sent the board; an open set."
    )
    ended_by_host: list[str] | None = optional("The ids of those whose runs a room's host stopped.")
    voided: str | None = optional(
        "If the race was called off: why, in words for people. It has no winner, seed or replay."
    )
    move_counts: dict[str, int] | None = optional("How many moves were stored, by player id.")


class DailyInfo(Message):
    """The answer to `get_daily`."""

    type: Literal["daily_info"] = "daily_info"
    game: GameId
    date: str = Field(description="Today, in UTC.")
    closes_at: int = Field(description="When the next day's deal takes its place.")
    time_limit_s: int = Field(description="An attempt's clock.")
    total: int = Field(description="Results so far, on the board that yours would be on.")
    streak: int = Field(description="Your streak, or 0 if it has lapsed.")
    streak_ends_at: int | None = optional("When the streak lapses without another attempt.")
    race: str | None = Field(description="Your attempt, if you have started it.")
    own: Entry | None = Field(description="Your result, if your attempt has ended.")
    struck: bool | None = optional("True if the operator has struck your result: `own` is null.")


class Leaderboard(Message):
    """The answer to `get_leaderboard`."""

    type: Literal["leaderboard"] = "leaderboard"
    game: GameId
    board: str = Field(description="As it was asked for.")
    total: int = Field(description="Entries on the whole board.")
    entries: list[Entry] = Field(description="This page, best first.")
    offset: int = Field(0, description="Entries before this page.")
    bots: bool = Field(False, description="Whether it is the bots' board.")
    date: str | None = optional("The day of `daily`, or the first day of `season`.")
    own: Entry | None = optional("After `hello`: your own entry, if you are on this board.")
    needs: Needs | None = optional("On `established`, after `hello`: what you lack for a place.")
    contenders: list[Entry] | None = optional(
        "On `established`, to fill a short first page: the best rated of those who have no place "
        "yet, as on `rating`."
    )
    followed: bool | None = optional("True if it ranks only you and the players whom you follow.")


class Profile(Message):
    """The answer to `get_profile`."""

    type: Literal["profile"] = "profile"
    player: Player = Field(description="Whose profile it is.")
    created_at: int = Field(description="When the player was made.")
    ratings: list[Rating] = Field(description="One for each game.")
    streaks: list[Streak] = Field(description="One for each game.")
    total: int = Field(description="Races in the history, which keeps the latest 1,000.")
    races: list[PastRace] = Field(description="This page of the history, newest first.")
    needs: dict[str, Needs] | None = optional(
        "By game, where the player has had a rated race and isn't on `established`."
    )
    totals: list[Totals] = Field([], description="One for each game with a run that counts.")
    trend: Trend | None = optional("Of the `game` that was asked for.")
    head_to_head: WinsAndLosses | None = optional(
        "Your record against this player in all games, if you have met: `wins` are yours."
    )
    followed: bool | None = optional("If you are another player: whether you follow this one.")


class Replay(Message):
    """The answer to `get_replay`."""

    type: Literal["replay"] = "replay"
    record: Record = Field(description="The race, whole.")


class ListedGame(Model):
    """A game on offer."""

    id: str = Field(description="What requests call it.")
    name: str = Field(description="What people call it.")
    cards: int = Field(description="How many cards it has, which is the score of a win.")
    time_limit_s: int = Field(description="A race's clock.")
    family: str = Field(description="The name that it shares with its close relatives.")
    variant: str | None = optional("What tells it from the others of its family.")


class Games(Message):
    """The answer to `list_games`."""

    type: Literal["games"] = "games"
    games: list[ListedGame] = Field(description="The games on offer, in the order to show them.")


class ListedQueue(Model):
    """How many are waiting for a rated race of one game, not counting you."""

    game: GameId
    people: int = Field(description="People who are waiting.")
    bots: int = Field(description="Bots that are waiting.")


class Queues(Message):
    """The answer to `list_queues`."""

    type: Literal["queues"] = "queues"
    queues: list[ListedQueue] = Field(description="One for each game on offer.")


class ListedRace(RaceHeader):
    """A race under way."""

    scores: dict[str, int] = Field(description="Scores so far, by player id.")


class Races(Message):
    """The answer to `list_races`."""

    type: Literal["races"] = "races"
    total: int = Field(description="Public races under way.")
    races: list[ListedRace] = Field(description="The newest of them.")


class Watching(RaceHeader, Message):
    """You are watching this race. Each run's `progress` follows."""

    type: Literal["watching"] = "watching"


class WatchingRoom(RoomState):
    """The room that you watch, sent whenever it changes. Each race in it brings a `watching`."""

    type: Literal["watching_room"] = "watching_room"


class WatchBoard(Table):
    """A watched run's whole board: live at an open table, otherwise once all runs have ended."""

    type: Literal["watch_board"] = "watch_board"
    player: str = Field(description="The id of the run's player.")


class RoomClosed(Message):
    """The last player has left the room that you watched."""

    type: Literal["room_closed"] = "room_closed"
    code: RoomCode


class Unwatched(Message):
    """You are watching nothing."""

    type: Literal["unwatched"] = "unwatched"


class Error(Message):
    """A request was refused and changed nothing. After `unavailable` alone, `sync` to find out."""

    type: Literal["error"] = "error"
    code: str = Field(description="What kind of refusal it is; an open set.")
    message: str = Field(description="A sentence that names the cause.")
    race: str | None = optional("For a move in your own run: its race.")
    seq: int | None = optional("For a move in your own run: how many moves are stored.")
    retry_at: int | None = optional("With `rate_limited`: when the request will be accepted.")


ServerMessage = Annotated[
    Welcome
    | Identified
    | Pong
    | Renamed
    | AccountAnswer
    | Queued
    | LeftQueue
    | Room
    | LeftRoom
    | RematchOffer
    | RaceStart
    | Board
    | Moved
    | Hint
    | Progress
    | RaceEnd
    | DailyInfo
    | Leaderboard
    | Profile
    | Followed
    | Replay
    | Games
    | Queues
    | Races
    | Watching
    | WatchingRoom
    | WatchBoard
    | RoomClosed
    | Unwatched
    | Csv
    | AnalysisAnswer
    | EventAnswer
    | Error,
    Field(discriminator="type"),
]
