"""What a websocket and the session on it know of each other."""

from collections.abc import Sequence
from typing import Protocol

from samedeal_server.connection import Broadcast


class Peer(Protocol):
    """An open websocket, as a session sees it. No method blocks or raises."""

    @property
    def address(self) -> str:
        """The client's address, as the per-address caps count it."""

    @property
    def round_trips_ms(self) -> Sequence[float]:
        """The last 8 measured round trips, oldest first. A client can lengthen its own."""

    def measure_round_trip(self) -> None:
        """Send a ping, unless one is awaited or was sent under a second ago.

        Call it just before `send`: the ping then leaves ahead of that frame, in the same write.
        """

    def send(self, frame: bytes) -> None:
        """Send UTF-8 JSON as one text frame. Does nothing once the socket is closing."""

    def broadcast(self, messages: Broadcast) -> None:
        """Like `send` for each."""

    @property
    def is_behind(self) -> bool:
        """Whether the client has left much of what it was sent unread."""

    def close(self, code: int, reason: str) -> None: ...

    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...


class Receiver(Protocol):
    """A session, as its websocket sees it."""

    def received(self, frame: bytes, text: bool) -> None:
        """One whole message has arrived: valid UTF-8 if `text`, and otherwise binary."""

    def closed(self, code: int) -> None:
        """Called once, and never from inside a `Peer` method.

        `code` is the client's if the client began the close, and otherwise 1006.
        """
