"""Off the straight path in the terminal: slow and dead lines, deadlines, and double presses."""

import asyncio
import shutil

import pytest

from samedeal_client import connect
from samedeal_client.terminal import base, deadlines
from samedeal_client.terminal.deadlines import nearest_deadline
from samedeal_client.terminal.keyboard import shortcut
from samedeal_protocol.games import Run, card_name
from tests.browser.delay import DelayProxy
from tests.client.screen import BOBBY, terminal
from tests.rig.races import winnable
from tests.rig.waiting import eventually


async def test_a_move_shows_before_it_is_stored_and_a_dead_line_takes_no_blind_draws(
    shared_server, relay, player, monkeypatch
):
    line = await relay(shared_server)
    client = await player(line)
    race = await client.practice("bobby", seed="at once")
    await race.move(*["draw"] * 51)
    first = card_name(race.board.piles["w"][0])
    async with terminal(client) as screen:
        await screen.table()
        line.flowing.clear()
        await screen.press("space", "space", "down")
        await screen.sees("2 · foundation (1)", first, "1 more pass")
        assert race.seq == 51
        monkeypatch.setattr(deadlines, "SILENCE_S", 0.1)
        await screen.sees("No connection")
        await screen.press("space", "space", "q", "y")
        monkeypatch.setattr(deadlines, "SILENCE_S", 60)
        line.flowing.set()
        await screen.press("space")
        await eventually(lambda: race.seq == 55)
        assert list(race.history.values())[51:] == ["redeal", "draw", "w-f2", "draw"]
        assert race.playing


async def test_moves_made_one_by_one_dont_wait_for_each_other(shared_server, relay, player):
    line = await relay(shared_server)
    race = await (await player(line)).practice("bobby")
    line.held_back = "moved"
    moves = [asyncio.create_task(race.move("draw"))]
    await eventually(lambda: line.requests["move"] == 1)
    moves.append(asyncio.create_task(race.move("draw")))
    await eventually(lambda: line.requests["move"] == 2)
    assert race.seq == 0
    line.held_back = None
    assert await asyncio.gather(*moves) == [True, True]
    assert await race.undo(2) and race.board.stock == 51


async def test_the_last_seconds_ring_and_late_moves_are_owned_up_to(shared_server, relay, player):
    line = await relay(shared_server)
    client, friend = await player(line), await player(shared_server)
    async with terminal(client) as screen:
        bells = []
        screen.app.bell = lambda: bells.append(screen.text)
        await friend.join_room((await client.create_room("bobby", time_limit_s=5)).code)
        await screen.sees("The clock runs out in 0:0")
        line.flowing.clear()
        await screen.press("space", "space")
        await (await friend.next_race()).result()
        line.flowing.set()
        await screen.sees("Your clock ran out.", "Not counted: 2 moves")
        assert any("runs out in" in text for text in bells)


async def test_a_certain_win_finishes_itself(shared_server, player):
    client = await player(shared_server)
    seed, line = winnable("bobby")
    run = Run(BOBBY, seed)
    while not BOBBY.finish(run.view()):
        run.play(line[run.seq])
    race = await client.practice("bobby", seed=seed)
    await race.move(*run.moves)
    async with terminal(client) as screen:
        await screen.sees("You cleared the board!")


async def test_a_practice_with_no_moves_left_can_be_played_on(shared_server, player):
    client = await player(shared_server)
    run = Run(BOBBY, "stuck")
    while plays := [move for move in run.board.legal() if not move.startswith("f")]:
        run.play(plays[-1])
    assert run.outcome == "stuck"
    race = await client.practice("bobby", seed="stuck")
    async with terminal(client) as screen:
        await screen.table()
        await race.move("draw", "undo", *run.moves)
        await screen.sees("You had no moves left.", "Play on")
        await screen.press("u")
        again = await eventually(lambda: client.race)
        await eventually(lambda: again.playing)
        assert again.board.piles == Run(BOBBY, "stuck", run.moves[:-1]).view().piles


async def test_a_double_press_acts_once(shared_server, relay, player, monkeypatch):
    monkeypatch.setattr(base, "DOUBLE_PRESS_S", 60)
    line = await relay(shared_server)
    client, friend = await player(line), await player(shared_server)
    async with terminal(client) as screen:
        screen.type_ahead("ff")
        await screen.sees("Open the room")
        screen.type_ahead(["enter", "enter"])
        await screen.sees("1 of 2")
        await friend.join_room(client.room.code)
        race = await screen.table()
        screen.type_ahead(["s", "s", "m", "m", "w", "w"])
        await screen.sees("The waste is empty", "To which pile?")
        await screen.double_click_on("spread")
        await eventually(lambda: "The waste is empty" not in screen.text)
        await screen.press("escape")
        assert "The waste is empty" not in screen.text
        screen.type_ahead(["escape", "escape", "q", "q"])
        await screen.sees("Stop here")
        await screen.press("y")
        await (await friend.next_race()).stop()
        await screen.sees("Rematch")
        screen.type_ahead("aa")
        await screen.sees("Not ready")
        assert line.requests["set_ready"] == 1 and race.seq == 0
        await screen.press("i")
        await screen.sees("█▀▀▀▀▀█")
        screen.type_ahead(["escape", "escape"])
        await screen.sees("Leave the room")
        await client.ping()
        assert client.room


async def test_the_keys_work_on_a_russian_keyboard_and_forms_take_its_letters(
    shared_server, player
):
    client = await player(shared_server)
    async with terminal(client) as screen:
        await screen.press("т", "т", "ctrl+u", *"Вера", "enter")
        await screen.sees("You are Вера")
        await screen.press("escape")
        await screen.sees("Race now", "Вера")
        await screen.press("з")
        race = await screen.table()
        await screen.press("в", "В", "D")
        await eventually(lambda: list(race.history.values()) == ["draw"] * 3)


@pytest.mark.parametrize(
    ("characters", "key"),
    [("dDвδגيیㅇกｄ", "d"), ("wцςصㅈ", "w"), ("2é٢２", "2"), ("?؟", "question_mark")],
)
def test_a_key_is_known_on_any_layout(characters, key):
    for character in characters:
        assert shortcut("question_mark" if character == "?" else character, character) == key


async def test_the_first_move_and_a_reconnect_are_counted_down_and_explained(
    server, redis, relay, player
):
    line = await relay(server)
    client, rival = await player(line), await player(server)
    async with terminal(client) as screen:
        await screen.press("r")
        theirs = await rival.queue("bobby")
        await screen.table()
        await screen.sees("Move within 0:", "or your run ends")
        await theirs.move("draw", "w-f2")
        await theirs.stop()
        redis.advance(31)
        await screen.sees("you made no first move in time", "New opponent")
        await screen.press("o")
        theirs = await rival.queue("bobby")
        race = await screen.table()
        await screen.press("space")
        await eventually(lambda: race.seq and "Move within" not in screen.text)
        line.block()
        await screen.sees("No connection", "Your run waits 0:5")
        await theirs.stop()
        redis.outage(20)
        line.unblock()
        await screen.sees("Connected again")
        await screen.press("q", "y")
        await screen.sees("The race is unrated, because the server was down")


async def test_an_idle_player_is_warned_before_the_host_can_end_their_run(shared_server):
    async with connect(shared_server.address) as host, connect(shared_server.address) as guest:
        await guest.join_room((await host.create_room("bobby")).code)
        race = await guest.next_race()
        assert nearest_deadline(race, race.starts_at + 19_000, None) is None
        assert "host may end" in nearest_deadline(race, race.starts_at + 21_000, None).warning
        await race.move("draw")
        assert nearest_deadline(race, race.starts_at + 21_000, None) is None


async def test_a_slow_line_shows_its_ping_and_is_credited(shared_server):
    async with DelayProxy(shared_server.port, 0.12) as slow, connect(slow.http) as client:
        await eventually(lambda: measured(client))
        race = await client.practice("bobby")
        async with terminal(client) as screen:
            await screen.sees("Ping ")
            screen.type_ahead(["space", "down", "q", "y"])
            await screen.sees("Lag credited")
            assert race.end.standings[0].lag_ms == race.lag_ms >= 120
            await screen.sees(f"{race.lag_ms / 1000:.2f}s")


async def measured(client):
    await client.ping()
    return client.ping_ms and client.ping_ms >= 120


async def test_moves_that_the_store_has_lost_are_owned_up_to(server, redis, player, tmp_path):
    client = await player(server)
    race = await client.practice("bobby")
    await race.move("draw")
    shutil.copytree(redis.folder, tmp_path / "replica")
    async with terminal(client) as screen:
        await screen.table()
        await screen.press("space", "space")
        await eventually(lambda: race.seq == 3)
        redis.kill()
        shutil.copytree(tmp_path / "replica", redis.folder, dirs_exist_ok=True)
        await asyncio.to_thread(redis.start)
        await screen.sees("lost your last moves", "waste (1)")
        await screen.press("space")
        await eventually(lambda: race.history == {1: "draw", 2: "draw"})
