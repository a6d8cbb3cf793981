"""What goes into the accounts' scripts, and what they return."""

from typing import Any

from pydantic import Field

from samedeal_protocol.messages import Device, ErrorCode, Player
from samedeal_server.connection import Connection
from samedeal_server.refusals import Refusal
from samedeal_server.storage.shapes import Items, Shape


class Guess(Shape):
    """A guess that has been counted in these buckets. An unknown handle has no player."""

    buckets: list[dict[str, Any]]
    player: Player | None = None
    password: str | None = Field(None, repr=False)


class Owner(Shape):
    player: Player
    #: The hash that their password has just been checked against, if it has.
    password: str | None = Field(None, repr=False)


class DeviceList(Shape):
    devices: Items[Device]


def own_token(connection: Connection) -> str:
    """The hash of the token that the connection has shown. Scripts check that it still holds."""
    if connection.token_hash is None:
        message = "Send `hello`, or `identify` with a token, before a request about your account."
        raise Refusal(ErrorCode.HELLO_REQUIRED, message)
    return connection.token_hash
