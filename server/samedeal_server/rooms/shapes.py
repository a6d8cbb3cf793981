"""What the scripts of rooms and rematches return."""

from typing import Any

from pydantic import Field

from samedeal_protocol.messages import Player
from samedeal_server.storage.shapes import Items, Shape


class RoomState(Shape):
    code: str
    game: str
    seats: int
    time_limit_s: int
    players: list[Player]
    seed: str | None = Field(None, repr=False)
    open_table: bool = False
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
        }


class RematchState(Shape):
    race: str
    game: str
    offers: Items[str]
    agreed: bool
