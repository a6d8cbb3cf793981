"""Reads over HTTP. Each goes to the socket's own handler, as from a visitor who hasn't said hello.

So HTTP can show nothing that the socket wouldn't, and wrong codes count against the same limit.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from samedeal_protocol import messages as m
from samedeal_server.api.ws.router import Router
from samedeal_server.connection import Broadcast, Connection, Update

Answer = TypeVar("Answer", bound=m.Message)


class Lookups:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def ask(
        self, address: str, request: m.Message, answer: type[Answer], *, admitted: bool = False
    ) -> Answer:
        """Raises `Refusal` or `StoreUnavailable`. A private server answers only the `admitted`."""
        visitor = _Visitor(self._router.new_connection_id(), address, admitted)
        route = self._router.route(visitor, request)
        try:
            returned = await route.handler(visitor, request)
        finally:
            self._router.connection_closed(visitor, on_purpose=True)
        if isinstance(returned, answer):
            return returned
        return answer.model_validate_json(visitor.frames[0])


class _Visitor(Connection):
    """A connection that lasts for one request."""

    __slots__ = ("frames",)

    def __init__(self, id: str, address: str, admitted: bool) -> None:
        super().__init__(id, address)
        self.admitted = admitted
        self.frames: list[bytes] = []

    async def answer(self, ask: m.ClientMessage, work: Callable[[], Awaitable[m.Message]]) -> None:
        self.send(await work())

    def send_frame(self, frame: bytes) -> None:
        self.frames.append(frame)

    def broadcast(self, messages: Broadcast) -> None:
        pass

    @property
    def is_behind(self) -> bool:
        return False

    @property
    def round_trips_ms(self) -> Sequence[float]:
        return ()

    def measure_round_trip(self) -> None:
        pass

    def update_soon(self, update: Update) -> None:
        pass

    def charge(self, seconds: float) -> None:
        pass

    def close(self, code: int, reason: str) -> None:
        pass
