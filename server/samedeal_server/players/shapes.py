"""What the players' scripts return."""

from typing import Any, TypeVar

from samedeal_protocol.messages import Player
from samedeal_server.storage.shapes import Items, Shape

S = TypeVar("S", bound=Shape)


class Greeted(Shape):
    player: Player
    since: int


class WelcomeFields(Shape):
    race: str | None = None
    room: str | None = None
    awaiting: Items[str]


class PlayerState(Shape):
    """All that is stored of what a player is doing."""

    now: int
    conn: str | None = None
    since: int = 0
    banned: bool = False
    #: Whether the token of the connection that asks no longer works.
    signed_out: bool = False
    name: str | None = None
    handle: str | None = None
    welcome: WelcomeFields
    sections: dict[str, Any]

    def section(self, name: str, shape: type[S]) -> S | None:
        """What a feature's `describe_player` hook added under this name."""
        return shape.model_validate(self.sections[name]) if name in self.sections else None
