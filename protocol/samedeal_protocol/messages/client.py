"""What a client sends."""

from typing import Annotated, Literal

from pydantic import Field

from .accounts import AccountRequest
from .analysis import AnalysisRequest
from .events import EventRequest
from .fields import Date, GameId, Id, Message, Name, RaceId, Seed, TypedCode, optional
from .profiles import Follow, ListFollowed, Unfollow
from .rooms import (
    CancelRematch,
    ChangeRoom,
    CreateRoom,
    DeclineRematch,
    EndRoomRace,
    JoinRoom,
    LeaveRoom,
    Rematch,
    RemoveMember,
    SetReady,
    StartRoom,
)
from .spreadsheets import SpreadsheetRequest

Seq = Annotated[int, Field(description="One more than the run's last `seq`.")]
_OFFSET = {"ge": 0, "le": 2**31}
_LIMIT = {"ge": 1, "le": 100}


class Hello(Message):
    """Say who you are: a new player without a token, a returning one with it. Answer: `welcome`."""

    type: Literal["hello"] = "hello"
    protocol: int = Field(description="The protocol's version: 1.")
    name: Name | None = optional(
        "1 to 24 characters; a guest name by default. With a token, it renames the player."
    )
    token: str | None = optional("From an earlier `welcome`.", max_length=256)
    bot: bool | None = optional("True for a program. It is fixed when the player is made.")
    invite: str | None = optional("A private server's key, for a new player.", max_length=256)
    client: Id | None = optional("Any text that tells this client from the player's others.")
    take_over: bool | None = optional(
        "False to get `seat_taken` if the player is connected, unless from this same `client`."
    )


class Identify(Message):
    """Be known without taking the player's seat. Answer: `identified`. Needs no `hello`.

    Reads then have your own entries, and a private server allows reading and watching. It can be
    sent again, and `hello` can follow it.
    """

    type: Literal["identify"] = "identify"
    token: str | None = optional("From an earlier `welcome`.", max_length=256)
    invite: str | None = optional("A private server's key, to look as nobody.", max_length=256)


class Ping(Message):
    """Check the connection and read the server's clock. Answer: `pong`. Needs no `hello`."""

    type: Literal["ping"] = "ping"


class SetName(Message):
    """Change your name. Answer: `renamed`."""

    type: Literal["set_name"] = "set_name"
    name: Name = Field(description="1 to 24 characters, with no control characters.")


class Queue(Message):
    """Wait for a rated race. Answer: `queued`, and later `race_start`.

    The place in the queue lasts as long as the connection: queue again after a reconnect.
    """

    type: Literal["queue"] = "queue"
    game: GameId


class QueueAny(Message):
    """Wait for a rated race in any of several games. Answer: `queued`, and later `race_start`.

    It replaces an earlier wait. Being paired in one game ends the wait for all.
    """

    type: Literal["queue_any"] = "queue_any"
    games: list[GameId] = Field(min_length=1, max_length=16, description="The games' ids.")


class LeaveQueue(Message):
    """Stop waiting. Answer: `left_queue`, after the `race_start` if you were already paired."""

    type: Literal["leave_queue"] = "leave_queue"


class Daily(Message):
    """Start your one attempt at today's daily, or resume it. Answer: `race_start`."""

    type: Literal["daily"] = "daily"
    game: GameId


class PastDaily(Message):
    """Play an earlier day's deal, unranked. Answer: `race_start`."""

    type: Literal["past_daily"] = "past_daily"
    game: GameId
    date: Date = Field(description="A UTC day whose daily has closed.")


class Practice(Message):
    """Play alone for up to an hour, with undo and hints. Answer: `race_start`."""

    type: Literal["practice"] = "practice"
    game: GameId
    seed: Seed | None = optional("A deal of your choice; by default a new, winnable one.")


class RaceHouse(Message):
    """Race a house opponent, unrated. Answer: `race_start`."""

    type: Literal["race_house"] = "race_house"
    game: GameId
    level: Id = Field(description="`easy`, `medium` or `hard`.")


class RaceGhost(Message):
    """Race the recording of a finished run on its own deal, unrated. Answer: `race_start`."""

    type: Literal["race_ghost"] = "race_ghost"
    race: RaceId
    player: Id | None = optional("The id of the player whose run to race; the winner by default.")


class Move(Message):
    """Make a move. Answer: `moved`, once the move is stored."""

    type: Literal["move"] = "move"
    race: RaceId
    seq: Seq
    move: str = Field(
        max_length=64, description="`draw`, `redeal`, `SOURCE-TARGET` or `SOURCE-TARGET:COUNT`."
    )


class Undo(Message):
    """In practice, take back the last move. It uses up a `seq`. Answer: `board`."""

    type: Literal["undo"] = "undo"
    race: RaceId
    seq: Seq


class GetHint(Message):
    """In practice, ask what a good player who sees only the table would do. Answer: `hint`."""

    type: Literal["get_hint"] = "get_hint"
    race: RaceId


class Sync(Message):
    """Ask what is stored of your run. Answer: `board`, or `race_end` when the race is over."""

    type: Literal["sync"] = "sync"
    race: RaceId


class Stop(Message):
    """End your run and keep its score. Answer: `progress`."""

    type: Literal["stop"] = "stop"
    race: RaceId


class GetDaily(Message):
    """Ask about today's daily without starting it. Answer: `daily_info`. Needs no `hello`."""

    type: Literal["get_daily"] = "get_daily"
    game: GameId


class GetLeaderboard(Message):
    """Read a page of a leaderboard. Answer: `leaderboard`. Needs no `hello`."""

    type: Literal["get_leaderboard"] = "get_leaderboard"
    game: GameId
    board: Id = Field(description="`established`, `rating`, `daily`, `season` or `fastest`.")
    date: Date | None = optional("The day of `daily`, or any day in `season`; today by default.")
    bots: bool | None = optional("True for the bots' board; people's by default, whoever asks.")
    offset: int | None = optional("Entries to skip.", **_OFFSET)
    limit: int | None = optional("Entries to return; 20 by default.", **_LIMIT)
    around: Id | None = optional("A player's id: centre the page on them, whatever `offset` is.")
    followed: bool | None = optional("True to rank only you and the players whom you follow.")


class GetProfile(Message):
    """Read a player's ratings, totals and history. Answer: `profile`. Needs no `hello`."""

    type: Literal["get_profile"] = "get_profile"
    player: Id | None = optional("A player's id or `@handle`; after `hello`, your own by default.")
    offset: int | None = optional("Races of the history to skip.", **_OFFSET)
    limit: int | None = optional("Races to return; 20 by default.", **_LIMIT)
    game: GameId | None = optional("A game whose `trend` to add: the rating graph and the dailies.")


class GetReplay(Message):
    """Read a finished race's record. Answer: `replay`. Needs no `hello`."""

    type: Literal["get_replay"] = "get_replay"
    race: RaceId


class ListGames(Message):
    """List the games that this server offers. Answer: `games`. Needs no `hello`."""

    type: Literal["list_games"] = "list_games"


class ListQueues(Message):
    """Ask how many are waiting for each game. Answer: `queues`. Needs no `hello`."""

    type: Literal["list_queues"] = "list_queues"


class ListRaces(Message):
    """List the public races under way, newest first. Answer: `races`. Needs no `hello`."""

    type: Literal["list_races"] = "list_races"
    game: Id | None = optional("Only this game's races.")
    limit: int | None = optional("Races to return; 20 by default.", **_LIMIT)


class Watch(Message):
    """Watch a race, in place of whatever you watched. Answer: `watching`. Needs no `hello`.

    Each run's `progress` follows, and at the end a `watch_board` for each run and `race_end`.
    """

    type: Literal["watch"] = "watch"
    race: RaceId


class WatchRoom(Message):
    """Watch a room and each race in it. Answer: `watching_room`. Needs no `hello`."""

    type: Literal["watch_room"] = "watch_room"
    code: TypedCode
    latest: bool | None = optional("True to be sent the room's latest race even if it has ended.")


class Unwatch(Message):
    """Stop watching. Answer: `unwatched`. Needs no `hello`."""

    type: Literal["unwatch"] = "unwatch"


ClientMessage = Annotated[
    Hello
    | Identify
    | Ping
    | SetName
    | AccountRequest
    | Queue
    | QueueAny
    | LeaveQueue
    | CreateRoom
    | JoinRoom
    | LeaveRoom
    | StartRoom
    | SetReady
    | ChangeRoom
    | RemoveMember
    | EndRoomRace
    | Rematch
    | CancelRematch
    | DeclineRematch
    | Daily
    | PastDaily
    | Practice
    | RaceHouse
    | RaceGhost
    | Move
    | Undo
    | GetHint
    | Sync
    | Stop
    | GetDaily
    | GetLeaderboard
    | GetProfile
    | Follow
    | Unfollow
    | ListFollowed
    | GetReplay
    | ListGames
    | ListQueues
    | ListRaces
    | Watch
    | WatchRoom
    | Unwatch
    | SpreadsheetRequest
    | AnalysisRequest
    | EventRequest,
    Field(discriminator="type"),
]
