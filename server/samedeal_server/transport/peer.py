"""The seam between socket handling and sessions: neither side knows more of the other."""

from typing import Protocol


class Peer(Protocol):
    """An open websocket, as a session sees it. No method blocks or raises."""

    @property
    def address(self) -> str:
        """The client's address, as the per-address caps count it."""

    def send(self, frame: bytes) -> None:
        """Send UTF-8 JSON as one text frame. Does nothing once the socket is closing."""

    def close(self, code: int, reason: str) -> None: ...

    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...


class Listener(Protocol):
    """A session, as its socket sees it."""

    def received(self, frame: bytes, text: bool) -> None:
        """One whole message has arrived; `text` is false for a binary one."""

    def closed(self, code: int) -> None:
        """Called once, and never from inside a `Peer` method.

        `code` is the client's if the client began the close, and otherwise 1006.
        """
