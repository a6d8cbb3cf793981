"""What the queue's scripts return."""

from pydantic import Field

from samedeal_protocol.messages import ListedQueue
from samedeal_server.storage.shapes import Items, Shape


class Applicant(Shape):
    now: int
    #: By game, for the games in which the player has one.
    ratings: dict[str, str]
    no_shows: int = 0
    no_show_at: int = 0


class Waiting(Shape):
    """The section `queue` of a player's state."""

    games: Items[str]


class Sizes(Shape):
    queues: list[ListedQueue]


class Ticket(Shape):
    """A waiting player's place in a queue."""

    text: str
    player: str
    since: int
    rating: float


class Neighbours(Shape):
    now: int
    own: Ticket | None = None
    #: Whether this is the bots' queue.
    of_bots: bool = False
    others: Items[Ticket] = Field(default_factory=list)
