"""Frames, closing and the limits on one connection."""

import asyncio
import random

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Close, Frame, Opcode
from websockets.protocol import Protocol, Side

from samedeal_server.transport import frames, websocket
from tests.rig.waiting import eventually
from tests.transport.echo import Echo, frame

MEGABYTE = b"r" * 1_000_000


@pytest.mark.parametrize("size", [0, 1, 125, 126, 4096])
async def test_a_message_arrives_whole(serve, size):
    served = await serve()
    async with served.client("/ws?v=1", origin="https://elsewhere.example") as client:
        await client.send("x" * size)
        assert await client.recv() == "x" * size
        assert "Sec-WebSocket-Extensions" not in client.response.headers
        assert served.server.connections == 1
    await eventually(lambda: served.server.connections == 0)


@pytest.mark.parametrize("size", [125, 126, 65535, 65536])
async def test_each_length_is_framed_as_the_library_frames_it(serve, size):
    served = await serve()
    raw = await served.websocket()
    assert (await raw.any_frame())[0] is Opcode.PING
    served.echoes[0].peer.send(b"x" * size)
    expected = Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)
    assert await raw.reader.readexactly(len(expected)) == expected


async def test_binary_and_fragmented_messages_reach_the_receiver(serve):
    served = await serve()
    raw = await served.websocket(early=frame(b"first"))
    raw.write(frame(b"\xff", Opcode.BINARY))
    raw.write(frame(b"\xc3", fin=False) + frame(b"\xa9", Opcode.CONT))
    raw.write(frame(b"a", fin=False) + frame(b"?", Opcode.PING) + frame(b"b", Opcode.CONT))
    answers = [await raw.frame() for _ in range(5)]
    assert (Opcode.PONG, b"?") in answers
    expected = [(b"first", True), (b"\xff", False), ("é".encode(), True), (b"ab", True)]
    assert served.echoes[0].messages == expected


async def test_frames_split_at_every_byte(serve):
    served = await serve()
    raw = await served.websocket()
    for byte in frame(b"a" * 130) + frame(b"b", fin=False) + frame(b"c", Opcode.CONT):
        raw.write(bytes([byte]))
        await asyncio.sleep(0.001)
    assert [(await raw.frame())[1] for _ in range(2)] == [b"a" * 130, b"bc"]


async def test_thousands_of_frames_in_one_write_keep_their_order(serve):
    raw = await (await serve()).websocket()
    messages = [b"%d" % n for n in range(3000)]
    raw.write(b"".join(map(frame, messages)))
    assert [(await raw.frame())[1] for _ in messages] == messages


REFUSED = {
    "too big": (frame(b"x" * 4097), 1009),
    "too big by its header": (b"\x81\xff" + (2**60).to_bytes(8), 1009),
    "too big in fragments": (frame(b"x" * 4096, fin=False) + frame(b"x", Opcode.CONT), 1009),
    "too big and still coming": (frame(b"x" * 3_000_000), 1009),
    "not UTF-8": (frame(b"\xff"), 1007),
    "a surrogate": (frame(b"\xed\xa0\x80"), 1007),
    "half a character": (frame(b"a", fin=False) + frame(b"\xc3", Opcode.CONT), 1007),
    "not UTF-8 in an unfinished message": (frame(b"\xff", fin=False), 1007),
    "not UTF-8 before a close": (frame(b"\xff") + frame(b"", Opcode.CLOSE), 1007),
    "unmasked": (b"\x81\x01x", 1002),
    "reserved bit": (b"\xc1" + frame(b"x")[1:], 1002),
    "unknown opcode": (b"\x83" + frame(b"x")[1:], 1002),
    "text inside fragments": (frame(b"a", fin=False) + frame(b"b"), 1002),
    "stray fragment": (frame(b"a", Opcode.CONT), 1002),
    "empty fragments": (frame(b"", fin=False) + frame(b"", Opcode.CONT, False) * 5000, 1008),
    "pings": (frame(b"", Opcode.PING) * 5000, 1008),
    "pongs": (frame(b"", Opcode.PONG) * 5000, 1008),
}


@pytest.mark.parametrize("case", REFUSED)
async def test_a_refusal_says_why_and_nothing_after_it_is_read(serve, case):
    data, code = REFUSED[case]
    served = await serve()
    raw = await served.websocket()
    raw.write(data + frame(b"late"))
    close = await raw.close_frame()
    assert close.code == code and close.reason
    await eventually(lambda: served.echoes[0].codes)
    assert (served.echoes[0].messages, served.echoes[0].codes) == ([], [1006])


async def test_the_receiver_learns_the_clients_close_code(serve):
    served = await serve()
    async with served.client() as client:
        await client.close(4321)
    assert client.close_code == 4321
    (await served.websocket()).writer.transport.abort()
    await eventually(lambda: all(echo.codes for echo in served.echoes))
    assert [echo.codes for echo in served.echoes] == [[4321], [1006]]


async def test_close_follows_what_was_sent_and_is_reported_later(serve):
    served = await serve()
    async with served.client() as client:
        echo = served.echoes[0]
        echo.peer.send(b"last")
        echo.peer.pause_reading()
        echo.peer.close(4001, "é" * 200)
        echo.peer.send(b"too late")
        echo.peer.close(1000, "twice")
        assert echo.codes == []
        assert await client.recv() == "last"
        with pytest.raises(ConnectionClosed):
            await client.recv()
    assert (client.close_code, client.close_reason) == (4001, "é" * 61)
    await eventually(lambda: served.server.connections == 0)
    assert echo.codes == [1006]


async def test_a_peer_is_harmless_once_it_is_gone(serve):
    served = await serve()
    (await served.websocket()).writer.transport.abort()
    await eventually(lambda: served.server.connections == 0)
    peer = served.echoes[0].peer
    for _ in range(10):
        peer.send(b"x")
    peer.pause_reading()
    peer.resume_reading()
    peer.close(1000, "")
    await asyncio.sleep(0)
    assert served.echoes[0].codes == [1006]


async def test_a_client_that_ignores_the_close_is_cut(serve, fast_clock):
    served = await serve()
    await served.websocket(early=frame(b"hi"))
    served.echoes[0].peer.close(4001, "")
    await eventually(lambda: served.server.connections == 0)


async def test_a_receivers_exception_closes_its_connection_alone(serve, logs):
    served = await serve()
    async with served.client() as bystander:
        raw = await served.websocket(early=frame(b"raise") + frame(b"late"))
        assert (await raw.close_frame()).code == 1011
        await bystander.send("still here")
        assert await bystander.recv() == "still here"
    assert served.echoes[1].messages == [(b"raise", True)]
    assert logs.pop()["exc_info"]


async def test_exceptions_on_opening_and_closing_are_logged(serve, logs):
    class Failing(Echo):
        def closed(self, code):
            super().closed(code)
            raise RuntimeError("planted")

    served = await serve()
    served.receiver = lambda peer: 1 / 0
    assert (await (await served.websocket()).close_frame()).code == 1011
    served.receiver = Failing
    await served.websocket()
    served.hang_up()
    await eventually(lambda: served.server.connections == 0)
    assert [entry["log_level"] for entry in logs] == ["error", "error"]
    logs.clear()


async def test_pings_dont_count_as_a_first_message(serve, fast_clock):
    served = await serve()
    async with served.client() as talker, served.client(ping_interval=0.05) as mute:
        await talker.send("hello")
        await mute.wait_closed()
        assert mute.close_code == 1008 and "30 seconds" in mute.close_reason
        assert served.echoes[0].codes == []


async def test_only_the_silent_peer_is_dropped(serve, fast_clock):
    served = await serve()
    async with served.client(ping_interval=None) as answering:
        await answering.send("hello")
        await served.websocket(early=frame(b"pause"))
        for _ in range(2):
            silent = await served.websocket(early=frame(b"hello"))
            assert await silent.frame() == (Opcode.TEXT, b"hello")
            assert await silent.frame() == (Opcode.PING, b"")
            await eventually(lambda: served.echoes[-1].codes)
        assert [echo.codes for echo in served.echoes] == [[], [], [1006], [1006]]


async def test_a_pause_holds_back_frames_that_have_already_arrived(serve):
    served = await serve()
    close = frame(Close(1000, "").serialize(), Opcode.CLOSE)
    raw = await served.websocket(early=frame(b"pause") + frame(b"held") + close)
    await raw.frame()
    echo = served.echoes[0]
    echo.peer.resume_reading()
    assert echo.messages == [(b"pause", True)]
    assert await raw.frame() == (Opcode.TEXT, b"held")
    await eventually(lambda: echo.codes == [1000])


async def test_large_replays_reach_a_slow_reader(serve):
    served = await serve()
    raw = await served.websocket(early=frame(b"hello"))
    await raw.frame()
    for _ in range(3):
        served.echoes[0].peer.send(MEGABYTE)
    raw.write(frame(b"next"))
    for _ in range(3):
        await asyncio.sleep(0.05)
        assert await raw.frame() == (Opcode.TEXT, MEGABYTE)
    assert await raw.frame() == (Opcode.TEXT, b"next")


async def test_a_client_that_stops_reading_is_dropped_and_no_one_else_waits(serve):
    served = await serve()
    stalled = await served.websocket(early=frame(b"hello"))
    stalled.writer.transport.pause_reading()
    echo, sent = served.echoes[0], 0
    async with served.client() as other:
        while not echo.codes:
            echo.peer.send(b"p" * 50_000)
            sent += 50_000
            assert sent < 4 * websocket.MAX_SEND_BUFFER_BYTES
            await other.send("turn")
            assert await other.recv() == "turn"
    assert echo.codes == [1006]


async def test_a_client_that_asks_and_never_reads_is_held_back_then_dropped(serve, fast_clock):
    class Replays(Echo):
        def received(self, frame, text):
            self.messages.append(frame)
            self.peer.send(MEGABYTE)

    served = await serve()
    served.receiver = Replays
    stalled = await served.websocket()
    stalled.writer.transport.pause_reading()
    stalled.write(frame(b"replay") * 1000)
    await eventually(lambda: served.echoes[0].codes)
    assert len(served.echoes[0].messages) < 4


def _stream(rng):
    parts = []
    for _ in range(rng.randint(1, 12)):
        size = rng.choice([0, 5, 125, 126, 2000])
        data = rng.randbytes(size).hex()[:size].encode()
        parts += rng.choice(
            [
                [frame(data)],
                [frame(data, Opcode.BINARY)],
                [frame(data[:100], Opcode.PING)],
                [frame(data, fin=False), frame(data, Opcode.CONT)],
            ]
        )
    for _ in range(rng.randint(0, 2)):
        at = rng.randrange(len(parts))
        damaged = bytearray(parts[at])
        damaged[rng.randrange(4)] ^= 1 << rng.randrange(8)
        parts[at] = bytes(damaged)
    return b"".join(parts) + rng.randbytes(rng.choice([0, 0, 40]))


def _library_reads(stream):
    parser = Protocol(Side.SERVER, max_size=frames.MAX_MESSAGE_BYTES)
    parser.receive_data(stream)
    messages, parts = [], []
    for event in parser.events_received():
        if event.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
            parts.append(event)
            if event.fin:
                data, text = b"".join(p.data for p in parts), parts[0].opcode is Opcode.TEXT
                if text and data.decode(errors="ignore").encode() != data:
                    break
                messages.append((data, text))
                parts = []
    return messages


async def test_damaged_streams_are_read_as_the_library_alone_reads_them(serve):
    served = await serve()
    rng = random.Random(6455)
    for _ in range(300):
        stream = _stream(rng)
        raw = await served.websocket()
        cut = rng.randrange(len(stream))
        raw.write(stream[:cut])
        await asyncio.sleep(0.001)
        raw.write(stream[cut:])
        raw.writer.write_eof()
        await raw.reader.read()
        raw.writer.close()
        assert served.echoes[-1].messages == _library_reads(stream)
