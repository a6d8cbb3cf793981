"""Round trips, measured with pings."""

import asyncio

import pytest
from websockets.asyncio.client import connect
from websockets.frames import Opcode

from samedeal_server.transport import flaky, round_trips, websocket
from samedeal_server.transport.round_trips import RoundTrips
from tests.browser.delay import DelayProxy
from tests.rig.waiting import eventually
from tests.transport.echo import frame


def test_one_ping_a_second_and_an_unanswered_one_is_given_up():
    trips = RoundTrips()
    first = trips.next_ping(0)
    assert trips.next_ping(9.9) is None
    second = trips.next_ping(10)
    assert len(second) == 8 and second != first
    trips.pong(first, 10.125)
    trips.pong(second, 10.25)
    trips.pong(second, 10.5)
    assert trips.samples_ms == (250,)
    assert trips.next_ping(10.9) is None and trips.next_ping(11)


def test_the_last_eight_are_kept():
    trips = RoundTrips()
    for n in range(1, 11):
        trips.pong(trips.next_ping(n * 100), n * 100 + n)
    assert trips.samples_ms == tuple(range(3000, 11_000, 1000))


@pytest.mark.parametrize(("is_flaky", "least_ms"), [(False, 95), (True, 155)])
async def test_a_delay_on_the_way_is_measured(serve, monkeypatch, is_flaky, least_ms):
    monkeypatch.setattr(round_trips, "MIN_INTERVAL_S", 0)
    monkeypatch.setattr(flaky, "_random_delay_s", lambda: 0.03)
    served = await serve(flaky=is_flaky)
    async with DelayProxy(served.port, round_trip_s=0.1) as relay:
        began = asyncio.get_running_loop().time()
        async with connect(relay.http.replace("http", "ws") + "/ws", proxy=None):
            peer = served.echoes[0].peer
            await eventually(lambda: len(peer.round_trips_ms) == 1)
            peer.measure_round_trip()
            await eventually(lambda: len(peer.round_trips_ms) == 2)
        assert min(peer.round_trips_ms) >= least_ms
        assert sum(peer.round_trips_ms) < (asyncio.get_running_loop().time() - began) * 1000


async def test_pings_go_first_and_only_their_own_pongs_count(serve, monkeypatch):
    monkeypatch.setattr(round_trips, "MIN_INTERVAL_S", 0)
    monkeypatch.setattr(websocket, "MAX_PINGS_A_SECOND", 1)
    served = await serve()
    raw = await served.websocket()
    peer = served.echoes[0].peer
    _, payload = await raw.any_frame()
    raw.write(frame(b"guessed!", Opcode.PONG) + frame(b"hi"))
    assert await raw.any_frame() == (Opcode.TEXT, b"hi") and not peer.round_trips_ms
    for answered in range(1, 6):
        raw.write(frame(payload, Opcode.PONG) + frame(b"hi"))
        assert await raw.any_frame() == (Opcode.TEXT, b"hi")
        assert len(peer.round_trips_ms) == answered
        peer.measure_round_trip()
        peer.send(b"moved")
        opcode, payload = await raw.any_frame()
        assert opcode is Opcode.PING and await raw.any_frame() == (Opcode.TEXT, b"moved")


async def test_a_keep_alive_ping_is_no_sample(serve, fast_clock):
    served = await serve()
    raw = await served.websocket(early=frame(b"hi"))
    assert [await raw.frame() for _ in range(2)] == [(Opcode.TEXT, b"hi"), (Opcode.PING, b"")]
    raw.write(frame(b"", Opcode.PONG) + frame(b"again"))
    assert await raw.frame() == (Opcode.TEXT, b"again")
    assert not served.echoes[0].peer.round_trips_ms
