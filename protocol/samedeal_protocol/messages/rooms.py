"""What a client sends about rooms and rematches, and the parts of the answers."""

from typing import Literal

from pydantic import Field

from .fields import GameId, Id, Message, Model, RaceId, Seed, TypedCode, optional
from .results import Player, Standing

_SEATS = {"ge": 2, "le": 16}
_CLOCK = {"ge": 5, "le": 3600}
_YIELDS = (
    "True to start other things while you wait, without `busy`. A practice and your seat "
    "then go on side by side, and any other race takes you out of the room."
)


class CreateRoom(Message):
    """Open a room for unrated races and be its host. Answer: `room`."""

    type: Literal["create_room"] = "create_room"
    game: GameId
    seats: int | None = optional("The race starts when these are full; 2 by default.", **_SEATS)
    time_limit_s: int | None = optional("The clock; the game's own by default.", **_CLOCK)
    seed: Seed | None = optional("The deal of the room's first race, which may not be winnable.")
    open_table: bool | None = optional("Show every board live to those who watch.")
    host_plays: bool | None = optional("False to host without taking a seat.")
    yields: bool | None = optional(_YIELDS)


class JoinRoom(Message):
    """Take a seat in a room. Answer: `room`, which everyone in it gets."""

    type: Literal["join_room"] = "join_room"
    code: TypedCode
    yields: bool | None = optional(_YIELDS)


class LeaveRoom(Message):
    """Give up your seat in a room; a run under way goes on. Answer: `left_room`."""

    type: Literal["leave_room"] = "leave_room"


class StartRoom(Message):
    """As host, start a race of those who are here: two or more. Answer: `room`.

    Each of them then gets `race_start`. Members who are away stay in the room, and miss the race.
    """

    type: Literal["start_room"] = "start_room"


class SetReady(Message):
    """Ask for your room's next race, which starts when all have asked. Answer: `room`.

    It lasts as an offer of a rematch does, which in a room is the same thing.
    """

    type: Literal["set_ready"] = "set_ready"
    ready: bool = Field(description="False to take it back.")


class ChangeRoom(Message):
    """As host, change the terms of the next races. What is left out stays. Answer: `room`."""

    type: Literal["change_room"] = "change_room"
    game: Id | None = optional("Another game. It brings its own clock, unless you give one.")
    seats: int | None = optional("No fewer than are taken.", **_SEATS)
    time_limit_s: int | None = optional("The clock.", **_CLOCK)
    open_table: bool | None = optional("Whether those who watch see every board live.")
    host_plays: bool | None = optional("Whether you take a seat.")


class RemoveMember(Message):
    """As host, take a player out of the room, and stop their run in its race. Answer: `room`."""

    type: Literal["remove_member"] = "remove_member"
    player: Id = Field(description="The member's id.")
    bar: bool | None = optional("True to refuse them if they join again.")


class EndRoomRace(Message):
    """As host, stop the runs that are left, once none has had a move for 30 s. Answer: `room`."""

    type: Literal["end_room_race"] = "end_room_race"


class Rematch(Message):
    """Offer or accept an unrated race on a new deal. Answer: `rematch_offer`.

    It starts when all the players of your latest race, or of your room, have asked. The offer
    lasts until you cancel it, start something else or lose the connection.
    """

    type: Literal["rematch"] = "rematch"
    race: RaceId


class CancelRematch(Message):
    """Take back your offer of a rematch. Answer: `rematch_offer`."""

    type: Literal["cancel_rematch"] = "cancel_rematch"
    race: RaceId


class DeclineRematch(Message):
    """Tell those who offer a rematch that you don't want it. Answer: `rematch_offer`.

    Their offers stand until they cancel them, and you can still change your mind.
    """

    type: Literal["decline_rematch"] = "decline_rematch"
    race: RaceId


class LastRace(Model):
    """The result of a room's last race."""

    race: RaceId
    game: GameId
    standings: list[Standing] = Field(description="Best first.")


class Tally(Model):
    """A member's races in one room."""

    wins: int = Field(description="First places, but for those that everyone shared.")
    races: int = Field(description="Races so far.")


class RematchAnswer(Model):
    """What one player says to a rematch."""

    player: Player = Field(description="Whose answer it is.")
    answer: str = Field(
        description="`wants`, `undecided`, `declined`, `away` (and may come back) or `left`; an "
        "open set."
    )
