"""The bad network that client authors can ask for."""

import asyncio
import random

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.frames import Close, Opcode

from samedeal_server.transport import flaky
from tests.rig.waiting import eventually
from tests.transport.echo import frame


@pytest.fixture(autouse=True)
def short_delays(monkeypatch):
    monkeypatch.setattr(flaky, "rng", random.Random(1))
    monkeypatch.setattr(flaky, "MEAN_DELAY_S", 0.001)


async def test_it_is_off_by_default(serve):
    served = await serve()
    async with served.client() as client:
        for n in range(200):
            await client.send(str(n))
            assert await client.recv() == str(n)
    assert not isinstance(served.echoes[0].peer, flaky.FlakyConnection)


async def test_cuts_fall_both_before_a_request_and_before_its_answer(serve):
    served = await serve(flaky=True)

    async def play():
        async with served.client() as client:
            name, answered = str(client.id), 0
            with pytest.raises(ConnectionClosedError):
                while True:
                    await client.send(name)
                    assert await client.recv() == name
                    answered += 1
        assert client.close_code == 1006 and 14 <= answered <= 45
        return sum(echo.messages.count((name.encode(), True)) for echo in served.echoes) - answered

    assert set(await asyncio.gather(*(play() for _ in range(24)))) == {0, 1}


async def test_frames_are_late_but_in_order(serve, monkeypatch):
    monkeypatch.setattr(flaky, "FRAMES_TO_A_CUT", (1000, 1000))
    served = await serve(flaky=True)
    messages = [b"%d" % n for n in range(200)]
    raw = await served.websocket(early=b"".join(map(frame, messages)))
    assert [(await raw.frame())[1] for _ in messages] == messages
    monkeypatch.setattr(flaky, "MEAN_DELAY_S", 1000)
    loop = asyncio.get_running_loop()
    sent = loop.time()
    raw.write(frame(b"slow"))
    await raw.frame()
    assert loop.time() - sent > 1.9 * flaky.MAX_DELAY_S


async def test_a_close_overtakes_nothing_either_way(serve):
    served = await serve(flaky=True)
    raw = await served.websocket()
    served.echoes[0].peer.send(b"last")
    served.echoes[0].peer.close(4001, "")
    assert await raw.frame() == (Opcode.TEXT, b"last")
    assert (await raw.close_frame()).code == 4001
    await served.websocket(early=frame(b"bye") + frame(Close(1000, "").serialize(), Opcode.CLOSE))
    await eventually(lambda: served.echoes[1].codes == [1000])
    assert served.echoes[1].messages == [(b"bye", True)]


async def test_a_pause_and_an_exception_work_as_on_a_good_network(serve, logs):
    served = await serve(flaky=True)
    raw = await served.websocket(early=frame(b"pause") + frame(b"raise") + frame(b"late"))
    await raw.frame()
    echo = served.echoes[0]
    assert len(echo.messages) == 1
    echo.peer.resume_reading()
    assert (await raw.close_frame()).code == 1011
    assert len(echo.messages) == 2 and logs.pop()["exc_info"]
