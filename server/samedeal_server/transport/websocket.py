"""One open websocket: its order of events, flow control in both directions, and time limits."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Protocol, cast

import structlog
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State

from samedeal_server.connection import Broadcast
from samedeal_server.transport import frames
from samedeal_server.transport.peer import Receiver
from samedeal_server.transport.round_trips import RoundTrips

__all__ = ["SEND_BACKLOG_BYTES", "WebSocket", "half_close"]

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

# One read can hold thousands of frames. Other connections get a turn after this much is parsed.
BYTES_A_TURN = 2048

_GATHERED_BYTES = 16 * 1024
_MAX_REASON_BYTES = 123
_TOO_MANY_EXTRA = "Your address has sent too many pings and fragments in a second."
_DATA_OPCODES = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)

log = structlog.get_logger()


class Register(Protocol):
    """Where open websockets are counted."""

    def remove(self, websocket: "WebSocket") -> None: ...

    def allows_extra_frame(self, websocket: "WebSocket") -> bool: ...


class WebSocket(asyncio.Protocol):
    """A `Peer`. It has no task and no timer: the server calls `tick` once a second."""

    def __init__(self, transport: asyncio.Transport, address: str, register: Register) -> None:
        self.address = address
        self._transport = transport
        self._register = register
        self._receiver: Receiver | None = None
        self._protocol = frames.open_protocol()
        self._open = True
        self._code: int = CloseCode.ABNORMAL_CLOSURE
        self._unparsed = b""
        self._parsed: list[Frame] = []  # Not yet acted on.
        self._message: frames.Message | None = None
        self._paused = False
        self._backlog = 0  # Bytes unsent at the last look; 0 while the client keeps up.
        self._deadline_s = FIRST_MESSAGE_S  # For the first message or for closing; 0 for none.
        self._silent_s = 0
        self._stalled_s = 0
        self._pings = 0  # The client's pings and unasked pongs in this second.
        self._pongs_owed = 0
        self._round_trips = RoundTrips()
        self._unwritten = b""
        self._call_soon = asyncio.get_running_loop().call_soon

    def start(self, connect: Callable[["WebSocket"], Receiver], early: bytes) -> None:
        """Take over the transport. `early` is what arrived behind the handshake."""
        self._transport.set_protocol(self)
        self._transport.set_write_buffer_limits(SEND_BACKLOG_BYTES)
        try:
            self._receiver = connect(self)
        except Exception:
            self.receiver_failed()
        if early:
            self.data_received(early)

    # Called by the session.

    @property
    def round_trips_ms(self) -> Sequence[float]:
        return self._round_trips.samples_ms

    def measure_round_trip(self, simulated_delay_s: float = 0.0) -> None:
        if payload := self._round_trips.next_ping(time.monotonic(), simulated_delay_s):
            self._pongs_owed += 1
            self._write(frames.encode_ping(payload))

    def send(self, frame: bytes) -> None:
        self._write(frames.encode_text(frame))

    def broadcast(self, messages: Broadcast) -> None:
        messages.encoded = messages.encoded or b"".join(map(frames.encode_text, messages.messages))
        self._unwritten += messages.encoded
        self._write_now()

    @property
    def is_behind(self) -> bool:
        return self._backlog > 0

    def close(self, code: int, reason: str) -> None:
        if not self._open:
            return
        reason = reason.encode()[:_MAX_REASON_BYTES].decode(errors="ignore")
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
            self._flush()
        else:
            self._fail(code, reason)

    def abort(self) -> None:
        """Cut the connection with no close frame, and forget what wasn't sent."""
        self._write_now()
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

    def receiver_failed(self) -> None:
        """Log the exception being handled, and end this connection alone."""
        log.exception("a session failed", address=self.address)
        self.close(CloseCode.INTERNAL_ERROR, "The server failed; reconnect to resume.")

    # Called by the event loop and the server.

    def data_received(self, data: bytes) -> None:
        self._silent_s = 0
        data = self._unparsed + data
        self._unparsed = data[BYTES_A_TURN:]
        self._protocol.receive_data(data[:BYTES_A_TURN])
        self._parsed += cast("list[Frame]", self._protocol.events_received())
        while self._parsed and not (self._paused or self._backlog):
            self._act_on(self._parsed.pop(0))
        if self._paused or self._backlog:
            return
        if self._protocol.state is not State.OPEN:
            # The library has met a close frame or an error, and all before it has been acted on.
            if self._open and self._protocol.close_rcvd is not None:
                self._code = self._protocol.close_rcvd.code
            self._flush()
        if self._unparsed:
            self._transport.pause_reading()
            self._read_soon()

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
        self._unparsed = b""
        frames.release(self._protocol)
        self._register.remove(self)
        self._tell_closed()

    def tick(self) -> None:
        """A second has passed. Counting ticks, not time, spares clients when the node stalls."""
        self._pings = 0
        if self._deadline_s:
            self._deadline_s -= 1
            if not self._deadline_s and self._open:
                reason = f"No message arrived within {FIRST_MESSAGE_S} seconds."
                self._fail(CloseCode.POLICY_VIOLATION, reason)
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
            if self._silent_s == PING_AFTER_S:
                self._pongs_owed += 1
                self._write(frames.encode_ping(b""))
            elif self._silent_s >= SILENCE_S:
                self._drop("is silent")

    def _act_on(self, frame: Frame) -> None:
        if not self._open:
            return
        if frame.opcode is Opcode.CONT and not self._register.allows_extra_frame(self):
            self._fail(CloseCode.POLICY_VIOLATION, _TOO_MANY_EXTRA)
        elif frame.opcode in _DATA_OPCODES:
            self._add_to_message(frame)
        elif frame.opcode is Opcode.PONG and self._pongs_owed:
            self._pongs_owed -= 1
        elif frame.opcode is not Opcode.CLOSE:
            self._pings += 1
            if self._pings > MAX_PINGS_A_SECOND:
                reason = f"More than {MAX_PINGS_A_SECOND} pings or pongs in a second."
                self._fail(CloseCode.POLICY_VIOLATION, reason)
            elif self._pings > 1 and not self._register.allows_extra_frame(self):
                self._fail(CloseCode.POLICY_VIOLATION, _TOO_MANY_EXTRA)
            elif self._protocol.state is State.OPEN:
                self._flush()
        if frame.opcode is Opcode.PONG:
            self._round_trips.pong(bytes(frame.data), time.monotonic())

    def _add_to_message(self, frame: Frame) -> None:
        message = self._message or frames.Message(frame)
        self._message = None if frame.fin else message
        try:
            message.add(frame)
            if frame.fin and self._receiver is not None:
                self._deadline_s = 0
                self._receiver.received(message.data, message.text)
        except frames.BadMessage as bad:
            self._fail(bad.code, bad.reason)
        except Exception:
            self.receiver_failed()

    def _read_soon(self) -> None:
        # Not at once: a session is never called from inside one of its own calls.
        asyncio.get_running_loop().call_soon(self._read_on)

    def _read_on(self) -> None:
        if not (self._paused or self._backlog or self._transport.is_closing()):
            self._transport.resume_reading()
            self.data_received(b"")

    def _write(self, data: bytes) -> None:
        """What one turn of the event loop sends leaves in one write, which is the costly part."""
        if not self._unwritten:
            self._call_soon(self._write_now)
        self._unwritten += data
        if len(self._unwritten) > _GATHERED_BYTES:
            self._write_now()

    def _write_now(self) -> None:
        data, self._unwritten = self._unwritten, b""
        if data and self._open and not self._transport.is_closing():
            self._transport.write(data)
            if self._backlog:
                self._backlog += len(data)
                if self._transport.get_write_buffer_size() > MAX_SEND_BUFFER_BYTES:
                    self._drop("isn't reading")

    def _fail(self, code: int, reason: str) -> None:
        """Send a close frame, and read nothing more."""
        if self._protocol.state is not State.OPEN:
            # The library has parsed ahead to a later reason for closing. This one came first.
            frames.release(self._protocol)
            self._protocol = frames.open_protocol()
        self._protocol.fail(code, reason)
        self._flush()

    def _flush(self) -> None:
        """Send what the library has queued: pongs, a close frame, or the end of the stream."""
        self._write_now()
        for data in self._protocol.data_to_send():
            if self._transport.is_closing():
                break
            if data:
                self._transport.write(data)
            elif self._protocol.close_rcvd is not None:
                self._transport.close()
            else:
                half_close(self._transport)
        if self._open and self._protocol.state is not State.OPEN:
            self._open = self._paused = False
            self._backlog = 0
            self._deadline_s = CLOSING_S
            self._read_soon()
            self._call_soon(self._tell_closed)

    def _drop(self, why: str) -> None:
        log.info(f"dropped a client that {why}", address=self.address)
        self.abort()

    def _tell_closed(self) -> None:
        receiver, self._receiver = self._receiver, None
        if receiver is not None:
            try:
                receiver.closed(int(self._code))
            except Exception:
                self.receiver_failed()


def half_close(transport: asyncio.Transport) -> None:
    """End our side and go on reading.

    Closing a socket with unread data resets it, and the client may then never see why.
    """
    try:
        transport.write_eof()
    except OSError:
        transport.abort()
