"""Caps, handshakes that never finish, and draining."""

import asyncio
import errno
import gc
import socket
import struct

import pytest
from websockets.frames import Opcode
from websockets.http11 import Request
from websockets.server import ServerProtocol

from samedeal_server.rates import Rate
from samedeal_server.transport import acceptor, caps, server
from samedeal_server.transport.http_connection import HttpConnection
from tests.rig.waiting import eventually
from tests.transport.echo import UPGRADE, frame


def behind_proxy(address):
    return f"X-Forwarded-For: {address}\r\n".encode()


@pytest.mark.parametrize("cap_addresses", [False, True])
async def test_a_full_node_refuses_websockets_and_still_reports_health(serve, cap_addresses):
    served = await serve(max_connections=2, cap_addresses=cap_addresses)
    first, _ = await served.websocket(), await served.websocket()
    refusal = await served.ask(UPGRADE + b"\r\n")
    assert (refusal.status, refusal.headers["Retry-After"]) == (503, "5")
    assert b"full" in refusal.body
    assert (await served.get("/healthz")).status == 200
    first.writer.close()
    await eventually(lambda: served.server.connections == 1)
    await served.websocket()


async def test_the_open_files_limit_bounds_the_connections(serve, monkeypatch):
    monkeypatch.setattr(caps, "_open_files_limit", lambda: caps.SPARE_FILES + 1)
    served = await serve()
    await served.websocket()
    assert (await served.ask(UPGRADE + b"\r\n")).status == 503
    assert (await served.get("/healthz")).status == 200


async def test_one_address_may_hold_1000_connections(serve):
    served = await serve()
    held = [await served.websocket() for _ in range(1000)]
    refusal = await served.ask(UPGRADE + behind_proxy("192.0.2.1") + b"\r\n")
    assert refusal.status == 429 and b"1000" in refusal.body
    assert (await served.get("/healthz")).status == 200
    held[0].writer.close()
    await eventually(lambda: served.server.connections == 999)
    await served.websocket()


async def test_connecting_again_and_again_is_capped(serve, monkeypatch):
    monkeypatch.setattr(caps, "HANDSHAKES", Rate(3, 0.001))
    served = await serve(trusted_proxies="127.0.0.1")
    for _ in range(3):
        (await served.websocket(behind_proxy("192.0.2.1"))).writer.close()
    refusal = await served.ask(UPGRADE + behind_proxy("192.0.2.1") + b"\r\n")
    assert refusal.status == 429 and b"new connections" in refusal.body
    await served.websocket(behind_proxy("192.0.2.2"))


async def test_the_fragments_of_an_address_are_counted_together(serve, monkeypatch):
    monkeypatch.setattr(server, "TICK_S", 600)
    monkeypatch.setattr(caps, "MAX_EXTRA_FRAMES_A_SECOND", 1)
    served = await serve(trusted_proxies="127.0.0.1")
    first, second, other = [await served.websocket(behind_proxy(f"192.0.2.{n}")) for n in (1, 1, 2)]
    in_two = frame(b"a", fin=False) + frame(b"b", Opcode.CONT)
    for raw in first, other:
        raw.write(in_two)
        assert await raw.frame() == (Opcode.TEXT, b"ab")
    second.write(in_two)
    assert (await second.close_frame()).code == 1008


async def test_the_caps_on_an_address_can_be_lifted(serve, monkeypatch):
    monkeypatch.setattr(caps, "MAX_WEBSOCKETS_PER_ADDRESS", 1)
    monkeypatch.setattr(caps, "MAX_HTTP_PER_ADDRESS", 1)
    served = await serve(cap_addresses=False)
    for raw in [await served.raw(UPGRADE) for _ in range(3)]:
        raw.write(b"\r\n")
        assert (await raw.reply()).status == 101


async def test_clients_behind_a_trusted_proxy_are_counted_apart(serve, monkeypatch):
    monkeypatch.setattr(caps, "MAX_WEBSOCKETS_PER_ADDRESS", 1)
    monkeypatch.setattr(caps, "MAX_HTTP_PER_ADDRESS", 1)
    served = await serve(trusted_proxies="127.0.0.0/8")
    slow = await served.raw(UPGRADE + behind_proxy("192.0.2.2"))
    await served.websocket(behind_proxy("192.0.2.1"))
    slow.write(b"\r\n")
    assert (await slow.reply()).status == 101
    assert [echo.peer.address for echo in served.echoes] == ["192.0.2.1", "192.0.2.2"]
    forged = UPGRADE + behind_proxy("192.0.2.9, 192.0.2.1") + b"\r\n"
    assert (await served.ask(forged)).status == 429


@pytest.mark.parametrize(("cap", "status"), [("MAX_HTTP_PER_ADDRESS", 429), ("MAX_HTTP", 503)])
async def test_idle_handshakes_make_way_for_new_ones(serve, monkeypatch, cap, status):
    monkeypatch.setattr(caps, cap, 3)
    served = await serve()
    idle = [await served.raw() for _ in range(3)]
    assert (await served.get("/healthz")).status == 200
    assert (await idle[0].reply()).status == status
    idle[2].write(UPGRADE + b"\r\n")
    assert (await idle[2].reply()).status == 101


async def test_an_unfinished_handshake_times_out(serve, fast_clock):
    served = await serve()
    reply = await served.ask(UPGRADE)
    assert reply.status == 408 and b"10 seconds" in reply.body


async def test_a_handshake_may_arrive_a_byte_at_a_time(serve):
    raw = await (await serve()).raw()
    for byte in UPGRADE + b"\r\n":
        raw.write(bytes([byte]))
        await asyncio.sleep(0.001)
    assert (await raw.reply()).status == 101


async def test_an_open_websocket_keeps_no_request_and_no_task(serve):
    served = await serve()
    tasks = len(asyncio.all_tasks())
    await served.websocket(b"X-Marker: 1\r\n")
    assert not [o for o in gc.get_objects() if type(o) is Request and "X-Marker" in o.headers]
    assert len(asyncio.all_tasks()) <= tasks


async def test_a_connection_is_freed_without_the_cycle_collector(serve, fast_clock):
    def alive():
        return {o for o in gc.get_objects() if type(o) in (HttpConnection, ServerProtocol)}

    served = await serve()
    before = alive()  # Held, so that what other tests left can't be freed meanwhile.
    gc.disable()
    try:
        await served.get("/healthz")
        raw = await served.websocket(early=frame(b"hi"))
        assert [await raw.frame() for _ in range(2)][1] == (Opcode.PING, b"")  # Ticks have run.
        served.hang_up()
        served.echoes.clear()
        await eventually(lambda: alive() == before)
    finally:
        gc.enable()


async def test_drain_flushes_closes_with_1012_and_stops_accepting(serve):
    served = await serve()
    await served.raw(b"GET")
    async with served.client() as client:
        served.echoes[0].peer.send(b"x" * 1_000_000)
        await served.server.drain()
        assert served.echoes[0].codes == [1006]
        assert len(await client.recv()) == 1_000_000
    assert client.close_code == 1012
    with pytest.raises(ConnectionRefusedError):
        await served.raw()


async def test_drain_cuts_a_client_that_doesnt_answer(serve, monkeypatch):
    monkeypatch.setattr(server, "DRAIN_S", 0.05)
    served = await serve()
    raw = await served.websocket(early=frame(b"pause"))
    assert await raw.frame() == (Opcode.TEXT, b"pause")
    await served.server.drain()
    assert served.server.connections == 0
    assert (await raw.close_frame()).code == 1012


async def test_a_crowd_is_let_in_within_a_few_turns_of_the_loop(serve):
    served = await serve()
    crowd = [socket.create_connection(("127.0.0.1", served.port)) for _ in range(100)]
    for client in crowd:
        client.sendall(UPGRADE + b"\r\n")
    for client in crowd[:10]:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        client.close()
    for _ in range(40):
        await asyncio.sleep(0)
    assert served.server.connections == 90
    for client in crowd:
        client.close()


async def test_accepting_goes_on_after_the_files_ran_out(serve, monkeypatch, logs):
    def out_of_files(sock):
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr(acceptor, "RETRY_S", 0.05)
    served = await serve()
    with monkeypatch.context() as patch:
        patch.setattr(socket.socket, "accept", out_of_files)
        raw = await served.raw(UPGRADE + b"\r\n")
        await eventually(lambda: logs)
    assert logs[0]["cause"] == "Too many open files"
    assert (await raw.reply()).status == 101
