"""HTTP connections that carry several requests, and clients that are slow with them."""

import asyncio

import pytest
from fastapi import APIRouter
from websockets.frames import Opcode

from samedeal_server.transport import caps, server
from tests.rig.waiting import eventually
from tests.transport.echo import UPGRADE, frame

HEALTH = b"GET /healthz HTTP/1.1\r\n\r\n"
METRICS = b"GET /metrics HTTP/1.1\r\n\r\n"
LARGE = b"m" * 4_000_000


async def test_one_connection_carries_requests_and_then_a_websocket(serve):
    raw = await (await serve()).raw()
    offers_http2 = b"GET /healthz HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n"
    large = b"GET /healthz HTTP/1.1\r\nCookie: " + b"c" * 20_000 + b"\r\n\r\n"
    for request in HEALTH, offers_http2, large, large:
        raw.write(request)
        assert (await raw.reply()).status == 200
    raw.write((HEALTH + b"GET /nope HTTP/1.1\r\n\r\n") * 100 + UPGRADE + b"\r\n" + frame(b"hi"))
    assert [(await raw.reply()).status for _ in range(201)] == [200, 404] * 100 + [101]
    assert await raw.frame() == (Opcode.TEXT, b"hi")


async def test_an_idle_connection_is_closed_without_a_word(serve, monkeypatch):
    monkeypatch.setattr(server, "KEEP_ALIVE_S", 0.05)
    raw = await (await serve()).raw(HEALTH)
    assert (await raw.reply()).status == 200
    assert await raw.reader.read() == b""


@pytest.mark.parametrize("start", [b"GET / HTTP/1.1\r\nA: ", b"\r\n"])
async def test_a_later_request_that_never_ends_times_out(serve, fast_clock, start):
    raw = await (await serve()).raw(HEALTH + start)
    assert [(await raw.reply()).status for _ in range(2)] == [200, 408]


async def test_the_longest_unused_connection_makes_way(serve, monkeypatch):
    monkeypatch.setattr(caps, "MAX_HTTP_PER_ADDRESS", 2)
    served = await serve()
    first, second = await served.raw(), await served.raw()
    for raw in first, second, first, None:
        raw = raw or await served.raw()
        raw.write(HEALTH)
        assert (await raw.reply()).status == 200
    assert await second.reader.read() == b""
    first.write(HEALTH)
    assert (await first.reply()).status == 200


async def test_a_client_that_never_reads_gets_one_response_and_is_dropped(serve, fast_clock):
    made = []
    served = await serve(metrics=lambda: made.append(1) or LARGE)
    raw = await served.raw(METRICS + UPGRADE + b"\r\n")
    raw.writer.transport.pause_reading()

    def dropped():
        if not raw.writer.is_closing():
            raw.write(METRICS)
        return raw.writer.is_closing()

    await eventually(dropped)
    assert (made, served.echoes) == ([1], [])


async def test_a_request_behind_a_large_response_waits_for_it(serve):
    raw = await (await serve(metrics=lambda: LARGE)).raw(METRICS + HEALTH)
    assert [(await raw.reply()).body for _ in range(2)] == [LARGE, b"Ready to play.\n"]


@pytest.mark.parametrize("interruption", ["half close", "drain"])
async def test_a_response_under_way_is_finished(serve, interruption):
    router, begun = APIRouter(), asyncio.Event()

    @router.get("/slow")
    async def slow():
        begun.set()
        await asyncio.sleep(0.05)
        return "done"

    served = await serve(routers=[router])
    raw = await served.raw(b"GET /slow HTTP/1.1\r\n\r\n")
    await begun.wait()
    if interruption == "drain":
        await served.server.drain()
    else:
        raw.writer.write_eof()
    reply = await raw.reply()
    assert (reply.body, reply.headers["Connection"]) == (b'"done"', "close")
