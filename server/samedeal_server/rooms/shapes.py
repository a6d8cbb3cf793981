"""What the scripts of rooms and rematches return."""

from typing import Any

from pydantic import Field, Json

from samedeal_protocol.messages import LastRace, Player, RematchAnswer, RematchOffer, Tally
from samedeal_server.races.shapes import Result
from samedeal_server.storage.shapes import Items, Shape


class SettledRace(Shape):
    race: str
    game: str
    result: Json[Result]

    def shown(self) -> LastRace:
        return LastRace(race=self.race, game=self.game, standings=self.result.standings)


class RoomState(Shape):
    code: str
    game: str
    seats: int
    time_limit_s: int
    players: list[Player]
    status: dict[str, str]
    tally: dict[str, Tally]
    full: bool
    last: SettledRace | None = None
    seed: str | None = Field(None, repr=False)
    open_table: bool = False
    host_sits_out: bool = False
    #: How often the host has changed its terms.
    changes: int = 0
    #: Whether it waits for a node to deal its next race.
    starting: bool = False
    live: str | None = None
    latest: str | None = None
    #: Whether the node that asked is notified of changes for the room's watchers.
    subscribed: bool = False

    def shown(self) -> dict[str, Any]:
        """The fields that `room` and `watching_room` share."""
        return {
            "code": self.code,
            "game": self.game,
            "seats": self.seats,
            "players": self.players,
            "chosen_seed": self.seed is not None,
            "time_limit_s": self.time_limit_s,
            "open_table": self.open_table,
            "race": self.live,
            "host_plays": not self.host_sits_out,
            "full": self.full,
            # Lua's tables have no order, and equal rooms must give equal frames.
            "status": dict(sorted(self.status.items())),
            "tally": dict(sorted(self.tally.items())),
            "last": self.last and self.last.shown(),
        }


class Removal(Shape):
    #: The room from which the host removed the player.
    code: str


class RematchState(Shape):
    race: str
    game: str
    offers: Items[str]
    answers: list[RematchAnswer]
    agreed: bool

    def shown(self) -> RematchOffer:
        return RematchOffer(race=self.race, players=self.offers, answers=self.answers)
