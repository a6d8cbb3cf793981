"""One open websocket: frames in, frames out, and the limits on both.

Nearly every frame is one whole text message, and those are unmasked and framed right here, at a
fraction of the cost of a general parser. Every other frame, and so every decision on what is
malformed, goes to the sans-I/O layer of `websockets`.
"""

import asyncio
import logging
import struct
from collections.abc import Callable

import structlog
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State

from samedeal_server.transport.peer import Listener

try:
    from websockets.speedups import apply_mask
except ImportError:
    from websockets.utils import apply_mask

__all__ = ["QUIET", "SEND_BACKLOG_BYTES", "WebSocket", "half_close"]

MAX_MESSAGE_BYTES = 4096
MAX_FRAGMENTS = 128
MAX_PINGS_A_SECOND = 100
FIRST_MESSAGE_S = 30
PING_AFTER_S = 20
SILENCE_S = 40
CLOSING_S = 5

# Above the first size, a client's requests wait until it has read some answers. It is dropped
# if it then reads nothing for a while, or at the second size, which holds a few large replays.
SEND_BACKLOG_BYTES = 64 * 1024
MAX_SEND_BUFFER_BYTES = 4 * 1024 * 1024
STALLED_S = 10

# One read can hold thousands of frames; other connections get their turn in between.
FRAMES_A_TURN = 64

_WHOLE_TEXT = 0x81
_MASKED = 0x80
_MAX_REASON_BYTES = 123
_PING = Frame(Opcode.PING, b"").serialize(mask=False)
_short_header = struct.Struct("!BB").pack
_medium_header = struct.Struct("!BBH").pack
_long_header = struct.Struct("!BBQ").pack

log = structlog.get_logger()

# At debug level the library logs frames and headers, and those hold tokens.
QUIET = logging.Logger("websockets", logging.WARNING)


class WebSocket(asyncio.Protocol):
    """A `Peer`. It has no task and no timer: the front calls `tick` once a second."""

    __slots__ = (
        "_backlog",
        "_code",
        "_deadline_s",
        "_fragments",
        "_listener",
        "_on_lost",
        "_open",
        "_parser",
        "_paused",
        "_pings",
        "_silent_s",
        "_stalled_s",
        "_transport",
        "_unread",
        "address",
    )

    def __init__(
        self, transport: asyncio.Transport, address: str, on_lost: Callable[["WebSocket"], None]
    ) -> None:
        self.address = address
        self._transport = transport
        self._on_lost = on_lost
        self._listener: Listener | None = None
        self._open = True
        self._code: int = CloseCode.ABNORMAL_CLOSURE
        self._parser: Protocol | None = None
        self._unread = b""
        self._fragments: list[Frame] | None = None
        self._paused = False
        self._backlog = 0  # Bytes unsent at the last look; 0 while the client keeps up.
        self._deadline_s = FIRST_MESSAGE_S  # For the first message or for closing; 0 for none.
        self._silent_s = 0
        self._stalled_s = 0
        self._pings = 0

    def start(self, connect: Callable[["WebSocket"], Listener], early: bytes) -> None:
        """Take over the transport. `early` is what arrived behind the handshake."""
        self._transport.set_protocol(self)
        self._transport.set_write_buffer_limits(SEND_BACKLOG_BYTES)
        try:
            self._listener = connect(self)
        except Exception:
            self.listener_failed()
        if early:
            self.data_received(early)

    # The session's side.

    def send(self, frame: bytes) -> None:
        size = len(frame)
        if size < 126:
            header = _short_header(_WHOLE_TEXT, size)
        elif size < 65536:
            header = _medium_header(_WHOLE_TEXT, 126, size)
        else:
            header = _long_header(_WHOLE_TEXT, 127, size)
        transport = self._transport
        if self._open and not transport.is_closing():
            transport.write(header + frame)
            if self._backlog:
                self._backlog += len(header) + size
                if transport.get_write_buffer_size() > MAX_SEND_BUFFER_BYTES:
                    self._drop("isn't reading")

    def close(self, code: int, reason: str) -> None:
        if self._open:
            parser = self._library()
            parser.send_close(code, reason.encode()[:_MAX_REASON_BYTES].decode(errors="ignore"))
            self._flush(parser)

    def abort(self) -> None:
        """Cut the connection with no goodbye, and forget what wasn't sent."""
        self._open = False
        self._transport.abort()

    def pause_reading(self) -> None:
        if self._open and not self._paused:
            self._paused = True
            self._transport.pause_reading()

    def resume_reading(self) -> None:
        if self._paused:
            self._paused = False
            self._read_soon()

    def listener_failed(self) -> None:
        """Log the exception being handled, and end this connection alone."""
        log.exception("a session failed", address=self.address)
        self.close(CloseCode.INTERNAL_ERROR, "The server failed; reconnect to resume.")

    # The transport's side.

    def data_received(self, data: bytes) -> None:
        self._silent_s = 0
        if self._unread:
            data, self._unread = self._unread + data, b""
        at, total, turn = 0, len(data), FRAMES_A_TURN
        while total - at >= 2:
            if self._paused or self._backlog:
                break
            if not turn:
                self._transport.pause_reading()
                self._read_soon()
                break
            turn -= 1
            size, mask = data[at + 1] - _MASKED, at + 2
            if size >= 126:
                mask += 2 if size == 126 else 8
                if mask > total:
                    break
                size = int.from_bytes(data[at + 2 : mask])
            if not 0 <= size <= MAX_MESSAGE_BYTES:
                # Unmasked or too big: the header is enough for the library to refuse it.
                self._parse(data[at:mask])
                return
            end = mask + 4 + size
            if end > total:
                break
            if data[at] == _WHOLE_TEXT and self._fragments is None:
                self._deliver(apply_mask(data[mask + 4 : end], data[mask : mask + 4]), True)
            elif not self._parse(data[at:end]):
                return
            if end == total:
                return
            at = end
        self._unread = data[at:]

    def pause_writing(self) -> None:
        if self._open:
            self._backlog = self._transport.get_write_buffer_size()
            self._stalled_s = 0
            self._transport.pause_reading()

    def resume_writing(self) -> None:
        self._backlog = self._silent_s = 0
        self._read_soon()

    def connection_lost(self, exc: Exception | None) -> None:
        self._open = False
        self._unread = b""
        if self._parser is not None:
            # Its generator refers back to it, which would leave it to the cycle collector.
            self._parser.parser.close()
        self._on_lost(self)
        self._tell_closed()

    def tick(self) -> None:
        """A second has passed. Counting ticks, not time, spares clients when the node stalls."""
        self._pings = 0
        if self._deadline_s:
            self._deadline_s -= 1
            if not self._deadline_s and self._open:
                self._refuse(f"No message arrived within {FIRST_MESSAGE_S} seconds.")
            elif not self._deadline_s:
                self.abort()
        if not self._open:
            return
        if self._backlog:
            unsent = self._transport.get_write_buffer_size()
            self._stalled_s = 0 if unsent < self._backlog else self._stalled_s + 1
            self._backlog = max(unsent, 1)
            if self._stalled_s >= STALLED_S:
                self._drop("isn't reading")
        elif self._paused:
            self._silent_s = 0
        else:
            self._silent_s += 1
            if self._silent_s == PING_AFTER_S and not self._transport.is_closing():
                self._transport.write(_PING)
            elif self._silent_s >= SILENCE_S:
                self._drop("is silent")

    def _deliver(self, message: bytes, text: bool) -> None:
        if self._open and self._listener is not None:
            self._deadline_s = 0
            try:
                self._listener.received(message, text)
            except Exception:
                self.listener_failed()

    def _read_soon(self) -> None:
        # Not at once: a session is never called from inside one of its own calls.
        asyncio.get_running_loop().call_soon(self._read_on)

    def _read_on(self) -> None:
        if not (self._paused or self._backlog or self._transport.is_closing()):
            self._transport.resume_reading()
            if self._unread:
                self.data_received(b"")

    def _library(self) -> Protocol:
        if self._parser is None:
            self._parser = Protocol(Side.SERVER, max_size=MAX_MESSAGE_BYTES, logger=QUIET)
        return self._parser

    def _parse(self, frame: bytes) -> bool:
        """Hand one frame to the library. False when nothing more is to be read."""
        parser = self._library()
        parser.receive_data(frame)
        if self._open and parser.close_rcvd is not None:
            self._code = parser.close_rcvd.code
        self._flush(parser)
        for event in parser.events_received():
            assert isinstance(event, Frame)
            if event.opcode in (Opcode.PING, Opcode.PONG):
                self._pings += 1
                if self._pings > MAX_PINGS_A_SECOND:
                    self._refuse(f"More than {MAX_PINGS_A_SECOND} pings or pongs in a second.")
            elif event.opcode is not Opcode.CLOSE:
                self._gather(event)
        return not parser.eof_sent

    def _gather(self, fragment: Frame) -> None:
        fragments = self._fragments or []
        fragments.append(fragment)
        self._fragments = None if fragment.fin else fragments
        if len(fragments) > MAX_FRAGMENTS:
            self._refuse(f"A message came in more than {MAX_FRAGMENTS} fragments.")
        elif fragment.fin:
            message = b"".join(part.data for part in fragments)
            self._deliver(message, fragments[0].opcode is Opcode.TEXT)

    def _refuse(self, reason: str) -> None:
        parser = self._library()
        parser.fail(CloseCode.POLICY_VIOLATION, reason)
        self._flush(parser)

    def _flush(self, parser: Protocol) -> None:
        for data in parser.data_to_send():
            if self._transport.is_closing():
                break
            if data:
                self._transport.write(data)
            elif parser.close_rcvd is not None:
                self._transport.close()
            else:
                half_close(self._transport)
        if self._open and parser.state is not State.OPEN:
            self._open = self._paused = False
            self._backlog = 0
            self._deadline_s = CLOSING_S
            self._read_soon()
            asyncio.get_running_loop().call_soon(self._tell_closed)

    def _drop(self, why: str) -> None:
        log.info(f"dropped a client that {why}", address=self.address)
        self.abort()

    def _tell_closed(self) -> None:
        listener, self._listener = self._listener, None
        if listener is not None:
            try:
                listener.closed(int(self._code))
            except Exception:
                self.listener_failed()


def half_close(transport: asyncio.Transport) -> None:
    """End our side and go on reading.

    Closing a socket with unread data resets it, and the client may then never see why.
    """
    try:
        transport.write_eof()
    except OSError:
        transport.abort()
