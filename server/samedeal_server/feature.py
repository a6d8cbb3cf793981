"""How a feature plugs into a node: the requests it handles, and the node's events it hears of."""

from collections.abc import Awaitable, Callable, Coroutine, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from samedeal_protocol.messages import Message
from samedeal_server.connection import Connection

F = TypeVar("F", bound=Callable[..., Any])
Task = Coroutine[Any, Any, None]


class Access(Enum):
    """Who may make a request."""

    ANYONE = auto()
    #: Anyone on a public server, and on a private one those who have said who they are.
    VISITORS = auto()
    #: Those who have said `hello`.
    PLAYERS = auto()


class Route(NamedTuple):
    #: Returns the answer, or sends it itself and returns None. It refuses by raising `Refusal`.
    handler: Callable[[Connection, Any], Awaitable[Message | None]]
    access: Access
    #: Whether it counts as several requests, since it uses up a deal, replays runs or searches.
    costly: bool


_ROUTES: dict[object, tuple[tuple[type[Message], ...], Access, bool]] = {}
_NOTIFICATIONS: dict[object, str] = {}


def handles(
    *requests: type[Message], access: Access = Access.PLAYERS, costly: bool = False
) -> Callable[[F], F]:
    """Marks a feature's method as the handler of these requests."""

    def mark(method: F) -> F:
        _ROUTES[method] = requests, access, costly
        return method

    return mark


def notified(kind: str) -> Callable[[F], F]:
    """Marks a feature's method to be called with each notification of this kind from a script."""

    def mark(method: F) -> F:
        _NOTIFICATIONS[method] = kind
        return method

    return mark


class Feature:
    """A feature overrides what it needs. app/features.py makes one of each for a node."""

    def tasks(self) -> list[Task]:
        """Work that runs for as long as the node serves. If it fails, the node ends."""
        return []

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        """Let go of the connection. `on_purpose` is true if the client closed it in good order."""

    def recover(self) -> None:
        """Notifications may have been lost, so read again whatever they would have been about."""

    def set_gauges(self) -> None:
        """Bring the feature's metrics up to date."""

    def routes(self) -> Iterator[tuple[type[Message], Route]]:
        for name, method in vars(type(self)).items():
            if callable(method) and method in _ROUTES:
                requests, access, costly = _ROUTES[method]
                for request in requests:
                    yield request, Route(getattr(self, name), access, costly)

    def notifications(self) -> Iterator[tuple[str, Callable[..., None]]]:
        for name, method in vars(type(self)).items():
            if callable(method) and method in _NOTIFICATIONS:
                yield _NOTIFICATIONS[method], getattr(self, name)
