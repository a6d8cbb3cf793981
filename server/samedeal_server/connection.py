"""A client's connection, as the features see it."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from samedeal_protocol.messages import ClientMessage, Message, Player, encode

Update = Callable[[], Awaitable[None]]


class Caller(TypedDict):
    """The arguments by which a script knows whom it acts for."""

    player: str
    conn: str


@dataclass(slots=True)
class Broadcast:
    """Messages for many connections, which are all written the same bytes."""

    messages: list[bytes]
    #: As websocket frames, once the first socket has encoded them.
    encoded: bytes = b""


class Connection(ABC):
    """It does one thing at a time: a request, or an update between two requests."""

    __slots__ = ("address", "admitted", "asked_at", "id", "identified", "player", "token_hash")

    def __init__(self, id: str, address: str) -> None:
        #: NODE:NUMBER, which no other connection on any node has.
        self.id = id
        #: The client's address, as the per-address limits count it.
        self.address = address
        #: None until `hello`.
        self.player: Player | None = None
        #: From `identify`: whether a private server lets it look, and whose token it has shown.
        self.admitted = False
        self.identified: Player | None = None
        #: Of the token in `hello`, or else in `identify`. It may have been signed out since.
        self.token_hash: str | None = None
        #: The earliest that the request in hand can have been sent, by the store's clock.
        self.asked_at = 0

    @property
    def asker(self) -> Player | None:
        """Whose own entries a read includes. This needs no seat."""
        return self.player or self.identified

    @property
    def player_id(self) -> str:
        """For handlers that are reached only after `hello`."""
        assert self.player is not None
        return self.player.id

    @property
    def caller(self) -> Caller:
        return {"player": self.player_id, "conn": self.id}

    def send(self, message: Message) -> None:
        self.send_frame(encode(message))

    @abstractmethod
    async def answer(self, ask: ClientMessage, work: Callable[[], Awaitable[Message]]) -> None:
        """Send what `work` gives, or its error: for a request that is answered out of turn."""

    @abstractmethod
    def send_frame(self, frame: bytes) -> None:
        """Send a message that is JSON already."""

    @abstractmethod
    def broadcast(self, messages: Broadcast) -> None:
        """Send messages that many others are sent too."""

    @property
    @abstractmethod
    def is_behind(self) -> bool:
        """Whether the client has left so much unread that it is better sent only later states."""

    @property
    @abstractmethod
    def round_trips_ms(self) -> Sequence[float]:
        """The latest round trips, as the server measured them with websocket pings."""

    @abstractmethod
    def measure_round_trip(self) -> None:
        """Have a ping go ahead of the next frame, unless one went lately."""

    @abstractmethod
    def update_soon(self, update: Update) -> None:
        """Run `update` between two requests, once however often it is asked for meanwhile."""

    @abstractmethod
    def charge(self, seconds: float) -> None:
        """Count CPU time that another process has spent for this client, towards its pacing."""

    @abstractmethod
    def close(self, code: int, reason: str) -> None: ...
