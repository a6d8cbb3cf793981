"""Websocket frames to and from bytes, through the sans-I/O layer of `websockets`."""

import codecs
import logging
from collections.abc import Sequence

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Origin

__all__ = [
    "BadMessage",
    "Message",
    "encode_ping",
    "encode_text",
    "open_protocol",
    "release",
]

MAX_MESSAGE_BYTES = 4096
MAX_FRAGMENTS = 128

# At debug level the library logs frames and headers, and those hold tokens.
_QUIET = logging.Logger("websockets", logging.WARNING)
_Utf8Decoder = codecs.getincrementaldecoder("utf-8")


def open_protocol(origins: Sequence[Origin | None] | None = None) -> ServerProtocol:
    """The library's state for a connection whose handshake is over, or for judging handshakes."""
    return ServerProtocol(
        origins=origins, state=State.OPEN, max_size=MAX_MESSAGE_BYTES, logger=_QUIET
    )


def release(protocol: ServerProtocol) -> None:
    """Free a protocol now. It refers to itself, and would wait for a full garbage collection."""
    vars(protocol).clear()


# A connection's own protocol refuses to send once it has parsed a close frame, though requests
# ahead of that frame may still need answers. So one that never reads encodes for all connections.
_encoder = open_protocol()


def encode_text(message: bytes) -> bytes:
    _encoder.send_text(message)
    return _encoder.data_to_send()[0]


def encode_ping(payload: bytes) -> bytes:
    _encoder.send_ping(payload)
    return _encoder.data_to_send()[0]


class BadMessage(Exception):
    """A message for which its connection is closed."""

    def __init__(self, code: CloseCode, reason: str) -> None:
        self.code, self.reason = code, reason


class Message:
    """A message being joined from its frames. The library leaves that, and UTF-8, to its caller."""

    __slots__ = ("_fragments", "data", "text")

    def __init__(self, first: Frame) -> None:
        self.text = first.opcode is Opcode.TEXT
        self.data = b""
        self._fragments = 0

    def add(self, frame: Frame) -> None:
        self.data += frame.data
        self._fragments += 1
        if self._fragments > MAX_FRAGMENTS:
            reason = f"A message came in more than {MAX_FRAGMENTS} fragments."
            raise BadMessage(CloseCode.POLICY_VIOLATION, reason)
        if self.text and not self.data.isascii():
            try:
                _Utf8Decoder().decode(self.data, final=frame.fin)
            except UnicodeDecodeError as error:
                reason = f"A text message isn't UTF-8, at byte {error.start}."
                raise BadMessage(CloseCode.INVALID_DATA, reason) from None
