"""The library on a healthy connection."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest

import samedeal_client as samedeal
from samedeal_client.events import BACKLOG
from samedeal_protocol.games import Run, get_game
from samedeal_protocol.messages import Pong
from samedeal_protocol.verify import verify
from tests.rig.races import SAMPLE_GAMES, winnable
from tests.rig.redis_process import free_port
from tests.rig.waiting import eventually


async def in_room(host, guest, game="bobby", **options):
    room = await host.create_room(game, **options)
    await guest.join_room(room.code.lower())
    return await host.next_race(), await guest.next_race()


def shown(view):
    return view.piles, view.hidden


@pytest.mark.parametrize("game", SAMPLE_GAMES)
async def test_two_bots_race_and_their_histories_are_the_record(server, player, game):
    bots = [await player(server, bot=True) for _ in range(2)]
    races = await asyncio.gather(*(bot.queue(game) for bot in bots))
    assert races[0].board == races[1].board
    levels = ("easy", "hard")
    results = await asyncio.gather(
        *(race.play(get_game(game).player(lv)) for race, lv in zip(races, levels, strict=True))
    )
    assert results[0].rated and results[0].standings == results[1].standings
    record = await bots[0].replay(races[0])
    verify(record)
    runs = {run.player.id: run for run in record.runs}
    for bot, race in zip(bots, races, strict=True):
        run = runs[bot.player.id]
        assert race.history == dict(enumerate(run.moves, 1))
        assert shown(race.board) == shown(Run(get_game(game), record.seed, run.moves).view())
        assert (race.outcome, race.playing, bot.race) == (run.outcome, False, None)
    assert (await bots[0].leaderboard(game, bots=True)).total == 2
    assert (await bots[0].profile()).races[0].race == races[0].id


async def test_a_race_can_be_had_during_its_countdown(start_server, player):
    client = await player(start_server(countdown=2))
    race = await client.race_house("bobby", "easy", wait=False)
    assert not race.playing and client.now() < race.starts_at
    with pytest.raises(samedeal.NotStarted):
        _ = race.board
    assert await race.move("draw")


async def test_a_move_that_meets_the_end_of_the_run_is_no_error(shared_server, player, relay):
    seed, line = winnable("bobby")
    slow = await relay(shared_server)
    winner, loser = await in_room(await player(shared_server), await player(slow), seed=seed)
    assert await winner.move(*line[:-1])
    slow.delay_s = 1
    late = asyncio.create_task(loser.move("draw"))
    assert await winner.move(line[-1])
    assert not winner.playing
    assert await late is False
    assert loser.outcome == "beaten"
    assert await loser.move("draw") is False
    await loser.stop()


async def test_a_refused_move_changes_nothing_and_drops_those_behind(shared_server, player):
    race = await (await player(shared_server)).practice("bobby")
    with pytest.raises(samedeal.IllegalMove, match="redeal") as refused:
        await race.move("draw", "redeal", "draw")
    assert refused.value.code == "illegal_move"
    for malformed in ("sideways", "x" * 5000, None):
        with pytest.raises(samedeal.BadRequest):
            await race.move(malformed)
    assert await race.move("draw")
    assert race.history == {1: "draw", 2: "draw"}


async def test_moves_keep_their_order_when_not_awaited_or_cancelled(shared_server, player):
    seed, line = winnable("bobby")
    race = await (await player(shared_server)).practice("bobby", seed=seed)
    calls = [asyncio.create_task(race.move(move)) for move in line]
    await asyncio.sleep(0)
    calls[0].cancel()
    assert all(await asyncio.gather(*calls[1:]))
    assert (await race.result()).standings[0].outcome == "cleared"


async def test_practice_has_undo_and_hints(shared_server, player):
    race = await (await player(shared_server)).practice("blondes_and_brunettes")
    opening = race.board
    await race.move(await race.hint())
    assert await race.undo()
    assert (race.board.piles, race.seq, race.history[2]) == (opening.piles, 2, "undo")


async def test_a_daily_is_played_once_and_can_be_played_again_when_past(server, redis, player):
    client = await player(server)
    race = await client.daily("bobby")
    assert await client.daily("bobby") is race
    result = await race.play(lambda board: None)
    assert (result.seed, result.daily.rank) == (None, 1)
    assert (await client.daily_info("bobby")).own.rank == 1
    with pytest.raises(samedeal.AlreadyPlayed):
        await client.daily("bobby")
    with pytest.raises(samedeal.NotRevealed):
        await client.replay(race)
    await asyncio.to_thread(redis.advance, 25 * 3600)
    past = await client.past_daily("bobby", race.header.date)
    assert past.header.commitment == race.header.commitment


async def test_a_finished_run_can_be_raced_as_a_ghost(shared_server, player):
    client = await player(shared_server)
    first = await client.race_house("bobby", "hard")
    await first.play(lambda board: None)
    again = await client.race_ghost(first)
    assert again.board == first.board and again.id != first.id


async def test_a_room_starts_early_and_lasts_for_a_rematch(shared_server, player):
    host, guest = await player(shared_server), await player(shared_server)
    room = await host.create_room("bobby", seats=3)
    await guest.join_room(room.code)
    first = await asyncio.gather(host.start_room(), guest.next_race())
    await asyncio.gather(*(race.play(lambda board: None) for race in first))
    second = await asyncio.gather(host.rematch(first[0]), guest.rematch(first[1]))
    assert second[0].id == second[1].id != first[0].id
    await guest.leave_room()
    assert guest.room is None


async def test_waiting_can_be_cancelled_or_withdrawn(server, player, relay):
    line = await relay(server)
    client = await player(line)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(client.queue("bobby"), 0.2)
    race = await client.race_house("bobby")
    await race.play(lambda board: None)
    waiting = asyncio.create_task(client.queue("bobby"))
    await eventually(lambda: line.requests["queue"] == 2)
    with pytest.raises(samedeal.Busy):
        await client.practice("bobby")
    assert not waiting.done()
    assert await client.leave_queue() is None
    with pytest.raises(samedeal.Withdrawn):
        await waiting


@pytest.mark.parametrize("change_of_mind", ["cancel", "practice"])
async def test_an_offer_of_a_rematch_ends_with_a_change_of_mind(
    shared_server, player, change_of_mind
):
    host, guest = await player(shared_server), await player(shared_server)
    races = await in_room(host, guest)
    await asyncio.gather(*(race.play(lambda board: None) for race in races))
    offers = (event.players async for event in guest.events() if event.type == "rematch_offer")
    offer = asyncio.create_task(host.rematch(races[0]))
    assert await anext(offers) == [host.player.id]
    await (host.cancel_rematch(races[0]) if change_of_mind == "cancel" else host.practice("bobby"))
    with pytest.raises(samedeal.Withdrawn):
        await offer
    assert await anext(offers) == []


async def test_a_watcher_follows_a_room_to_its_end(shared_server, player):
    host, guest = await player(shared_server), await player(shared_server)
    watcher = await player(shared_server, anonymous=True)
    room = await host.create_room("bobby", open_table=True)
    watched_room = await watcher.watch_room(room.code)
    await guest.join_room(room.code)
    races = await host.next_race(), await guest.next_race()
    watched = await anext(watched_room)
    await races[0].move("draw")
    await eventually(lambda: (seen := watched.boards.get(host.player.id)) and seen.stock == 50)
    for race in races:
        await race.stop()
    assert (await watched.result()).standings == (await races[0].result()).standings
    await host.leave_room()
    await guest.leave_room()
    assert [race async for race in watched_room] == []


async def test_a_listed_race_can_be_watched_and_left(server, player):
    race, _ = await asyncio.gather(*[(await player(server)).queue("bobby") for _ in range(2)])
    watcher = await player(server, anonymous=True)
    watched = await watcher.watch((await watcher.list_races()).races[0].race)
    assert (watched.id, watched.boards) == (race.id, {})
    await watcher.unwatch()
    with pytest.raises(samedeal.Withdrawn):
        await watched.result()
    with pytest.raises(samedeal.HelloRequired):
        await watcher.queue("bobby")


async def test_unread_events_are_bounded_and_the_stream_ends_on_close(shared_server, player):
    client = await player(shared_server)
    events = client.events()
    await asyncio.gather(*(client.ping() for _ in range(BACKLOG + 5)))
    await client.set_name("Last")
    await client.close()
    *pongs, last = [event async for event in events]
    assert len(pongs) == BACKLOG - 1 and all(isinstance(pong, Pong) for pong in pongs)
    assert last.player.name == client.player.name == "Last"
    with pytest.raises(samedeal.Disconnected):
        await client.ping()


async def test_connecting_fails_at_once_and_says_why(shared_server, player):
    with pytest.raises(samedeal.Unreachable, match="connection refused"):
        await samedeal.connect(f"127.0.0.1:{free_port()}")
    with pytest.raises(samedeal.Unreachable, match="HTTP 404"):
        await samedeal.connect(f"{shared_server.http}/elsewhere")
    with pytest.raises(samedeal.BadToken):
        await player(shared_server, token="wrong")
    with pytest.raises(samedeal.BadRequest, match="1 to 24"):
        samedeal.connect(shared_server.address, name="x" * 25)


async def test_loopback_needs_no_proxy(shared_server, player, monkeypatch):
    for name in ("ws_proxy", "http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert (await player(shared_server)).connected


def test_the_manual_opens_with_a_bot_that_works(shared_server):
    manual = (Path(__file__).parents[2] / "docs/clients/library.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    code = code.replace("localhost:8765", shared_server.address)
    assert " Ada " in subprocess.check_output([sys.executable, "-c", code], text=True)
    assert [name for name in samedeal.__all__ if name not in manual] == []


async def test_the_games_the_queues_and_a_hints_reason(shared_server, player):
    ada, bo = await player(shared_server), await player(shared_server)
    assert [game.family for game in await ada.games()][-3:] == ["Klondike", "Spider", "Spider"]

    async def waited_for():
        return [queue.game for queue in await bo.queues() if queue.people]

    waiting = asyncio.create_task(ada.queue_any(["spider_2", "signora"]))
    while not (games := await waited_for()):
        assert not waiting.done()
    assert games == ["signora", "spider_2"]
    assert await ada.leave_queue() is None
    with pytest.raises(samedeal.Withdrawn):
        await waiting
    assert await waited_for() == []

    race = await ada.practice("klondike", seed="example-0")
    assert await race.advice() == get_game("klondike").advise(race.board)
