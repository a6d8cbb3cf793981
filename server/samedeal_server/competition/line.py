"""A client's connection, as the competition sees it."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from samedeal_protocol.messages import Message

Job = Callable[[], Awaitable[None]]


class Line(Protocol):
    def send(self, message: Message) -> None: ...

    def send_frame(self, frame: bytes) -> None: ...

    def later(self, job: Job) -> None:
        """Run the job between two requests, once however often it is asked for meanwhile."""

    def close(self, code: int, reason: str) -> None: ...
