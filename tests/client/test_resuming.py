"""The library when connections, nodes and the store fail."""

import asyncio
import shutil
import signal

import pytest

import samedeal_client as samedeal
from samedeal_client import connection
from samedeal_protocol import messages
from samedeal_protocol.games import Run, get_game
from tests.rig.races import FIRST_GAMES, secret_line, winnable
from tests.rig.waiting import eventually

LOSSES = ["cut_at", "unavailable_at"]


async def assert_cleared_by(client, race, line):
    assert (await race.result()).standings[0].outcome == "cleared"
    runs = {run.player.id: run for run in (await client.replay(race)).runs}
    assert runs[client.player.id].moves == line


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("frame", ["move", "moved"])
@pytest.mark.parametrize("at_once", [1, 7])
async def test_a_lost_frame_neither_loses_nor_doubles_a_move(
    shared_server, relay, player, loss, frame, at_once
):
    line = await relay(shared_server)
    seed, moves = winnable("bobby")
    race = await (client := await player(line)).practice("bobby", seed=seed)
    for start in range(0, 3 * at_once, at_once):
        getattr(line, loss)(frame)
        assert await race.move(*moves[start : start + at_once])
        played = moves[: start + at_once]
        assert race.history == dict(enumerate(played, 1))
        assert race.board.piles == Run(get_game("bobby"), seed, played).view().piles
    assert line.spent
    assert await race.move(*moves[race.seq :])
    await assert_cleared_by(client, race, moves)


async def test_a_lost_answer_to_undo_takes_back_one_move(shared_server, relay, player):
    line = await relay(shared_server)
    race = await (await player(line)).practice("bobby")
    await race.move("draw", "draw")
    line.cut_at("board")
    assert await race.undo()
    assert (race.seq, race.board.stock) == (3, 50)


async def test_a_clear_whose_answer_is_lost_still_gives_the_result(shared_server, relay, player):
    line = await relay(shared_server)
    seed, moves = winnable("bobby")
    race = await (client := await player(line)).practice("bobby", seed=seed)
    await race.move(*moves[:-1])
    line.cut_at("moved")
    await race.move(moves[-1])
    assert not race.playing
    await assert_cleared_by(client, race, moves)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("start", ["practice", "daily", "race_house"])
@pytest.mark.parametrize("answered", [False, True])
async def test_a_start_across_a_loss_starts_one_race(
    shared_server, relay, player, loss, start, answered
):
    line = await relay(shared_server)
    client = await player(line, bot=True)
    getattr(line, loss)("race_start" if answered else start)
    race = await getattr(client, start)("blondes_and_brunettes")
    await race.move("draw")
    await race.play(lambda board: None)
    assert line.spent and line.requests[start] == 1
    assert [past.race for past in (await client.profile()).races] == [race.id]


@pytest.mark.parametrize("loss", LOSSES)
async def test_a_room_across_a_loss_is_one_room(shared_server, relay, player, loss):
    line = await relay(shared_server)
    host, guest = await player(line), await player(line)
    getattr(line, loss)("room")
    room = await host.create_room("bobby")
    line.cut_at("room")
    await guest.join_room(room.code)
    assert (await host.next_race()).id == (await guest.next_race()).id
    assert line.spent and line.requests["create_room"] == 1


async def test_it_queues_offers_and_watches_again_after_a_drop(server, relay, player):
    line = await relay(server)
    ada, grace = await player(line, name="Ada"), await player(server)
    await ada.set_name("Lovelace")
    waiting = asyncio.create_task(ada.queue("bobby"))
    await eventually(lambda: line.requests["queue"])
    line.cut()
    await eventually(lambda: line.requests["queue"] > 1)
    races = await asyncio.gather(waiting, grace.queue("bobby"))
    assert ada.player.name == "Lovelace"

    watched = await (await player(line, anonymous=True)).watch(races[0].id)
    line.cut()
    await races[1].move("draw", "w-f2")
    await eventually(lambda: watched.scores[grace.player.id] == 2)
    await asyncio.gather(*(race.play(lambda board: None) for race in races))
    assert (await watched.result()).standings[0].player.id == grace.player.id

    offer = asyncio.create_task(ada.rematch(races[0]))
    await eventually(lambda: line.requests["rematch"])
    line.cut()
    await eventually(lambda: line.requests["rematch"] > 1)
    assert (await grace.rematch(races[1])).id == (await offer).id


async def test_a_race_that_ended_long_ago_while_away_gives_its_result(server, redis, relay, player):
    line = await relay(server)
    host, guest = await player(line), await player(server)
    room = await host.create_room("bobby")
    watched_room = await (await player(line, anonymous=True)).watch_room(room.code)
    await guest.join_room(room.code)
    away, there, watched = (
        await host.next_race(),
        await guest.next_race(),
        await anext(watched_room),
    )
    line.block()
    await there.move(*secret_line(redis, there.id))
    standings = (await there.result()).standings
    await asyncio.to_thread(redis.advance, 11 * 60)
    line.unblock()
    assert (await away.result()).standings == (await watched.result()).standings == standings


async def test_play_goes_on_after_the_server_is_killed(server, redis, player):
    client = await player(server)
    events = client.events()
    race = await client.daily("blondes_and_brunettes")
    moves = secret_line(redis, race.id)
    playing = asyncio.create_task(race.play(lambda board: moves[race.seq]))
    async for _ in events:
        if race.seq >= 20:
            break
    server.kill()
    await asyncio.to_thread(server.start)
    assert (await playing).standings[0].outcome == "cleared"
    assert list(race.history.values()) == moves
    await client.close()
    kinds = [type(event) async for event in events]
    assert kinds.index(samedeal.Reconnecting) < kinds.index(samedeal.Reconnected)


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP])
async def test_it_fails_over_to_the_next_address(start_server, player, monkeypatch, fault):
    monkeypatch.setattr(connection, "PING_INTERVAL_S", 0.5)
    monkeypatch.setattr(connection, "PING_TIMEOUT_S", 2)
    first, second = start_server(), start_server()
    client = await player(first, second)
    race = await client.practice("bobby")
    await race.move("draw")
    first.signal(fault)
    for _ in range(5):
        assert await race.move("draw")
    await eventually(lambda: client.connected and client.server == second.http)
    await race.sync()
    assert (race.seq, race.board.stock) == (6, 45)


async def test_it_rides_out_the_absence_of_redis(server, redis, player):
    client = await player(server)
    events = client.events()
    race = await client.practice("bobby")
    redis.kill()
    asked = asyncio.gather(race.move("draw", "draw"), client.leaderboard("bobby"))
    async for event in events:
        if getattr(event, "code", None) == "unavailable":
            break
    await asyncio.to_thread(redis.start)
    stored, page = await asked
    assert (stored, race.board.stock, page.total) == (True, 49, 0)


async def test_a_store_that_lost_moves_or_a_race_puts_the_client_right(
    server, redis, player, tmp_path
):
    behind, lost = await player(server), await player(server)
    kept = await behind.practice("bobby")
    await kept.move("draw")
    shutil.copytree(redis.folder, tmp_path / "replica")
    await kept.move("draw", "draw")
    gone = await lost.race_house("bobby")
    redis.kill()
    shutil.copytree(tmp_path / "replica", redis.folder, dirs_exist_ok=True)
    await asyncio.to_thread(redis.start)
    with pytest.raises(samedeal.NotFound):
        await gone.result()
    assert not gone.playing and lost.race is None
    await eventually(lambda: kept.seq == 1)
    assert (kept.history, kept.board.stock) == ({1: "draw"}, 50)
    assert await kept.move("draw")


async def test_a_newer_connection_takes_the_run_and_the_older_stays_away(
    shared_server, relay, player
):
    line = await relay(shared_server)
    older = await player(line)
    race = await older.practice("bobby")
    await race.move("draw")
    newer = await player(shared_server, token=older.token)
    with pytest.raises(samedeal.Replaced):
        await race.result()
    with pytest.raises(samedeal.Replaced):
        await race.move("draw")
    assert await newer.race.move("draw")
    assert (newer.race.id, newer.race.history, line.connections) == (race.id, {2: "draw"}, 1)


async def test_a_banned_player_stays_away(server, admin, relay, player):
    line = await relay(server)
    race = await (client := await player(line)).practice("bobby")
    events = client.events()
    await asyncio.to_thread(admin, "ban", client.player.id)
    with pytest.raises(samedeal.Banned):
        async for _ in events:
            pass
    with pytest.raises(samedeal.Banned):
        await race.sync()
    assert line.connections == 1


async def test_patience_runs_out(shared_server, relay, player):
    line = await relay(shared_server)
    race = await (await player(line, patience=0.5)).practice("bobby")
    line.block()
    with pytest.raises(samedeal.Unreachable, match="503"):
        await race.move("draw")


@pytest.mark.parametrize("game", [*FIRST_GAMES, "klondike"])
async def test_a_whole_race_on_a_flaky_server(start_server, player, game):
    server = start_server(flaky=True)
    bots = [await player(server, bot=True) for _ in range(2)]
    races = await asyncio.gather(*(bot.queue(game) for bot in bots))

    def draws_only(board):
        return "draw" if board.stock else None

    await asyncio.gather(*(race.play(draws_only) for race in races))
    record = await bots[0].replay(races[0])
    stock = get_game(game).deal(record.seed).stock
    assert [run.moves for run in record.runs] == [["draw"] * stock] * 2
    assert [len(race.history) for race in races] == [stock] * 2


async def test_a_race_that_starts_just_after_a_reconnect_is_played(shared_server, relay, player):
    line = await relay(shared_server)
    host, guest = await player(line), await player(shared_server)
    room, events = await host.create_room("bobby"), host.events()
    # The greeting ends with a ping, so it is still going on when the race starts.
    line.held_back = "ping"
    line.cut()
    async for event in events:
        if isinstance(event, messages.Welcome):
            await guest.join_room(room.code)
        if isinstance(event, messages.Board):
            break
    line.held_back = None
    await eventually(lambda: host.connected, "the greeting to end")
    assert host.race and await host.race.move("draw")
