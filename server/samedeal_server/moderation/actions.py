"""The log of what operators did. Each script that changes something adds to it."""

from pydantic import Json

from samedeal_protocol.messages import Player
from samedeal_server.storage.shapes import Items, Shape
from samedeal_server.storage.store import Store


class Operator(Shape):
    """Who acts, by their own account, and why."""

    name: str
    reason: str = ""


class Action(Shape):
    at: int
    operator: Operator
    command: str
    #: With the name that they had before it.
    player: Player | None = None
    race: str | None = None
    detail: str | None = None


class _Log(Shape):
    actions: Items[Json[Action]]


async def read_log(store: Store) -> list[Action]:
    """Newest first."""
    return (await store.fetch(_Log, "moderation.actions.read_all")).actions
